# The example zone types, by id.
example_plugins = {}
example_programs = []

if get_option('examples').disabled()
  subdir_done()
endif

# zone_grid/ and zone_voxel/ are projects of their own; this builds their sources against the headers
# in the tree.
example_plugins += {'zone_grid': shared_module('zone_grid', 'zone_grid/zone_grid.c',
  name_prefix: '',
  dependencies: [pcz_plugin_dep, math_dep],
  gnu_symbol_visibility: 'hidden',
)}
example_plugins += {'zone_voxel': shared_module('zone_voxel',
  'zone_voxel/zone_voxel.c', 'zone_voxel/faces.c', 'zone_voxel/rays.c',
  name_prefix: '',
  dependencies: [pcz_plugin_dep, math_dep],
  gnu_symbol_visibility: 'hidden',
)}
configure_file(input: 'zone_voxel/zone_voxel.png', output: 'zone_voxel.png', copy: true)
dig_example = pcz_io_dep.found() ? executable('dig', 'zone_voxel/dig.c', dependencies: pcz_io_dep) : []
subdir('zone_sweep')
subdir('zone_list')
subdir('building')
subdir('flyover')
subdir('game')
subdir('physics')
subdir('sound')
hello_example = executable('hello', 'hello/hello.c', dependencies: pcz_dep)
