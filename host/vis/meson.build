vis_sources = files()
