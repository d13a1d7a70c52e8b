# Every shipped plugin is built into this one folder, so that it can be loaded as a set.
plugin_build_dir = meson.current_build_dir()
plugin_modules = []
