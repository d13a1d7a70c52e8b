subdir('zone_types')
