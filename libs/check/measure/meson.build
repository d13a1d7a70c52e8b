check_sources += files('measure.c', 'misses.c', 'targets.c', 'type_times.c', 'viewpoints.c')
