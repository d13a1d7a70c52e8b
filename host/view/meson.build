core_sources += files(
  'chunks.c',
  'explain.c',
  'gather.c',
  'lights.c',
  'view.c',
  'warps.c',
)
