geom_sources = files(
  'affine.c',
  'box_tree.c',
  'motion.c',
  'opening.c',
  'outline.c',
  'polygon.c',
  'volume.c',
  'volume_create.c',
)
