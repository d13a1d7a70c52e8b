# The example zone types, by id.
example_plugins = {}
example_programs = []

if get_option('examples').disabled()
  subdir_done()
endif

# zone_grid/ is a project of its own; this builds its source against the headers in the tree.
example_plugins += {'zone_grid': shared_module('zone_grid', 'zone_grid/zone_grid.c',
  name_prefix: '',
  dependencies: [pcz_plugin_dep, math_dep],
  gnu_symbol_visibility: 'hidden',
)}
subdir('zone_sweep')
subdir('zone_list')
subdir('building')
subdir('flyover')
subdir('game')
subdir('physics')
subdir('sound')
hello_example = executable('hello', 'hello/hello.c', dependencies: pcz_dep)
