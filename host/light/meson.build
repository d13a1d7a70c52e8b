core_sources += files(
  'light.c',
  'changes.c',
  'paths.c',
  'shafts.c',
  'reach.c',
)
