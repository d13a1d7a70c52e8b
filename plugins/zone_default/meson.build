plugin_sources += {'zone_default': files('zone_default.c')}
