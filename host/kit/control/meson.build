kit_sources += files()
