core_sources += files(
  'content.c',
  'content_attach.c',
  'patches.c',
  'surface.c',
  'type.c',
  'zone.c',
)
