project('zone_grid', 'c', default_options: ['c_std=c11', 'buildtype=release'])

pcz_plugin = dependency('pcz-plugin')

shared_module('zone_grid', 'zone_grid.c',
  name_prefix: '',
  dependencies: [pcz_plugin, meson.get_compiler('c').find_library('m', required: false)],
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: pcz_plugin.get_variable('plugindir'),
)
