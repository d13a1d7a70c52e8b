core_sources += files(
  'casters.c',
  'exits.c',
  'overlap.c',
  'pairs.c',
  'probe.c',
  'query.c',
  'ray.c',
  'surfaces.c',
)
