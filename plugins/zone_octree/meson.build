plugin_sources += {
  'zone_octree': files('cells.c', 'forest.c', 'grid.c', 'merge.c', 'octree.c', 'pack.c', 'zone_octree.c'),
}
