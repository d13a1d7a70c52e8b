plugin_sources += {'zone_bsp': files('build.c', 'edit.c', 'split.c', 'upkeep.c', 'zone_bsp.c')}
