geom_sources = files(
  'affine.c',
  'box_tree.c',
  'cover.c',
  'motion.c',
  'opening.c',
  'outline.c',
  'polygon.c',
  'static_tree.c',
  'volume.c',
  'volume_create.c',
)

# For the other libraries, which link it privately as they do the base.
geom_lib = static_library('pcz-geom', geom_sources,
  dependencies: [base_dep, cglm_dep, math_dep],
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
geom_dep = declare_dependency(link_with: geom_lib, dependencies: [base_dep, cglm_dep, math_dep])
