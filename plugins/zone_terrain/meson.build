plugin_sources += {
  'zone_terrain': files(
    'chunks.c', 'options.c', 'paint.c', 'patch.c', 'quadtree.c', 'surface.c', 'zone_terrain.c',
  ),
}
