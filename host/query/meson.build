query_sources = files(
  'overlap.c',
  'pairs.c',
  'probe.c',
  'query.c',
  'ray.c',
)
