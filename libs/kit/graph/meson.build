kit_sources += files(
  'doorway.c',
  'graph.c',
  'heap.c',
  'nearby.c',
  'path.c',
  'routes.c',
  'sound.c',
  'tighten.c',
  'visible_set.c',
  'watcher.c',
)
