core_sources += files(
  'create.c',
  'get.c',
  'set.c',
  'set_parent.c',
)
