project('zone_voxel', 'c', default_options: ['c_std=c11', 'buildtype=release'])

pcz_plugin = dependency('pcz-plugin')
math = meson.get_compiler('c').find_library('m', required: false)

shared_module('zone_voxel', 'zone_voxel.c', 'faces.c', 'rays.c',
  name_prefix: '',
  dependencies: [pcz_plugin, math],
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: pcz_plugin.get_variable('plugindir'),
)

# The plugin looks for this beside itself, in the build folder and once it is installed.
configure_file(input: 'zone_voxel.png', output: 'zone_voxel.png', copy: true,
  install_dir: pcz_plugin.get_variable('plugindir'),
)

pcz_io = dependency('pcz-io', required: false)
if pcz_io.found()
  executable('dig', 'dig.c', dependencies: pcz_io)
endif
