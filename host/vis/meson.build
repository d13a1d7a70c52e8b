vis_sources = files(
  'bevels.c',
  'camera.c',
  'chunks.c',
  'cone.c',
  'explain.c',
  'gather.c',
  'lens.c',
  'merge.c',
  'ranking.c',
  'shadows.c',
  'view.c',
  'walk.c',
)
