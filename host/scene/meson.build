scene_sources = files()
