core_sources += files(
  'light.c',
  'paths.c',
  'reach.c',
)
