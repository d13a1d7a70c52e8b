check_sources += files('measure.c', 'misses.c', 'scenery.c', 'type_times.c', 'viewpoints.c')
