# Every shipped plugin is built into this one folder, so that it can be loaded as a set.
plugin_build_dir = meson.current_build_dir()
plugin_include = include_directories('.')

# Each plugin's own sources, by id. They also need plugin_common_dep.
plugin_sources = {}
subdir('common')
subdir('zone_default')
subdir('zone_octree')
subdir('zone_bsp')
subdir('zone_terrain')

plugin_modules = []
plugin_archives = []
foreach id, sources : plugin_sources
  plugin_modules += shared_module(id, sources,
    name_prefix: '',
    dependencies: plugin_common_dep,
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: plugin_install_dir,
  )
  plugin_archives += static_library(id + '-static', sources,
    c_args: '-DPCZ_PLUGIN_ENTRY=pcz_@0@_entry'.format(id),
    dependencies: plugin_common_dep,
    gnu_symbol_visibility: 'hidden',
    build_by_default: false,
  )
endforeach

# Links them all into a program, as pcz_zone_default_entry and so on.
plugins_static_dep = declare_dependency(link_with: plugin_archives, dependencies: pcz_plugin_dep)
meson.override_dependency('pcz-static-plugins', plugins_static_dep)
