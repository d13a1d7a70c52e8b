plugin_sources += {
  'zone_terrain': files(
    'chunks.c', 'options.c', 'patch.c', 'quadtree.c', 'surface.c', 'zone_terrain.c',
  ),
}
