public_include = include_directories('include')
private_include = include_directories('.', '../libs', '..')

# Memory, arrays and messages, linked privately into each of our libraries.
base_lib = static_library('pcz-base',
  files('base/array.c', 'base/key_map.c', 'base/memory.c', 'base/message.c', 'base/name_map.c',
        'base/radix_sort.c', 'base/table.c', 'base/whole_file.c'),
  include_directories: [public_include, private_include],
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
base_dep = declare_dependency(
  link_with: base_lib,
  include_directories: [public_include, private_include],
)

subdir('include')
subdir('geom')
subdir('loader')
core_sources = []
subdir('world')
subdir('index')
subdir('trace')
subdir('walk')
subdir('portal')
subdir('zone')
subdir('light')
subdir('node')
subdir('occlusion')
subdir('view')
subdir('query')
subdir('update')

# Updates and views run through many small files. An archive stays plain, so that any linker takes it.
link_time_args = []
if (cc.get_id() == 'gcc' and get_option('optimization') == '3' and
    get_option('default_library') == 'shared' and host_machine.system() == 'linux')
  link_time_args = ['-flto', '-flto-partition=one']
endif

pcz_lib = library('pcz',
  geom_sources, loader_sources, core_sources,
  c_args: ['-DPCZ_BUILDING'] + loader_args + link_time_args,
  link_args: link_time_args,
  dependencies: [base_dep, cglm_dep, math_dep] + loader_deps,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)
pcz_dep = declare_dependency(link_with: pcz_lib, include_directories: public_include)
pcz_plugin_dep = declare_dependency(include_directories: public_include)
