light_sources = files(
  'reach.c',
)
