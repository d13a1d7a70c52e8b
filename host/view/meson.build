core_sources += files(
  'chunks.c',
  'explain.c',
  'far_side.c',
  'gather.c',
  'lights.c',
  'near_plane.c',
  'start.c',
  'view.c',
  'warps.c',
)
