geom_sources = files()
