core_sources += files(
  'locate.c',
  'segment.c',
  'warp.c',
)
