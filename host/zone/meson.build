core_sources += files(
  'content.c',
  'content_attach.c',
  'surface.c',
  'type.c',
  'zone.c',
)
