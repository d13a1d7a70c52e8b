core_sources += files(
  'frame.c',
  'gates.c',
  'handle.c',
  'jobs.c',
  'parts.c',
  'pool.c',
  'rig.c',
  'values.c',
  'zone_lights.c',
)
