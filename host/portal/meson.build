core_sources += files(
  'link.c',
  'portal.c',
)
