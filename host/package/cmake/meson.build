# What find_package(pcz) reads. It is written here, so that installing needs no CMake.

# Each library after those that it stands on: its target, its file, our targets that it brings, and
# the system's libraries that it needs if it is an archive.
cmake_libraries = [['pcz', 'pcz', [], ['m', '${CMAKE_DL_LIBS}']]]
if not get_option('core_only')
  cmake_libraries += [['kit', 'pcz-kit', ['pcz'], ['pthread']]]
  cmake_libraries += [['zoning', 'pcz-zoning', ['pcz'], ['pthread']]]
  if pcz_io_dep.found()
    codecs = ['jansson', 'spng', 'jpeg']
    codecs += webp_dep.found() ? ['webp'] : []
    codecs += meshopt_dep.found() ? ['meshoptimizer'] : []
    codecs += draco_dep.found() ? ['draco', 'stdc++'] : []
    cmake_libraries += [['io', 'pcz-io', ['kit', 'zoning'], codecs]]
  endif
  cmake_libraries += [['check', 'pcz-check', [pcz_io_dep.found() ? 'io' : 'pcz'], ['pthread']]]
  if pcz_render_dep.found()
    cmake_libraries += [['render', 'pcz-render', ['io'], ['epoxy']]]
  endif
endif

cmake_calls = []
foreach part : cmake_libraries
  links = []
  foreach name : part[2]
    links += 'pcz::' + name
  endforeach
  links += get_option('default_library') == 'static' ? part[3] : []
  cmake_calls += '_pcz_add_library(@0@ @1@ @2@)'.format(part[0], part[1], ' '.join(links))
endforeach

cmake_dir = get_option('libdir') / 'cmake' / 'pcz'
cmake_dir_to_prefix = []
foreach part : cmake_dir.split('/')
  cmake_dir_to_prefix += '..'
endforeach

cmake_facts = {
  'TO_PREFIX': '/'.join(cmake_dir_to_prefix),
  'LIBDIR': get_option('libdir'),
  'INCLUDEDIR': get_option('includedir'),
  'PLUGINDIR': plugin_install_dir,
  'PLUGIN_FLAGS': ' '.join(plugin_cflags),
  'LIBRARIES': '\n'.join(cmake_calls),
  'VERSION': meson.project_version(),
  'MAJOR': meson.project_version().split('.')[0],
}
foreach name : ['pczConfig.cmake', 'pczConfigVersion.cmake']
  configure_file(input: name + '.in', output: name, configuration: cmake_facts, install_dir: cmake_dir)
endforeach
