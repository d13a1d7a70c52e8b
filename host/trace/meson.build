core_sources += files(
  'locate.c',
  'segment.c',
  'start.c',
  'warp.c',
)
