check_sources = []
check_deps = [geom_dep, pcz_dep]

subdir('plugin')
if pcz_io_dep.found()
  subdir('level')
  subdir('measure')
endif

pcz_check_lib = library('pcz-check', check_sources,
  c_args: '-DPCZ_BUILDING',
  dependencies: check_deps,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
  install_rpath: '$ORIGIN',
)
pcz_check_dep = declare_dependency(link_with: pcz_check_lib, dependencies: pcz_dep)

pkgconfig.generate(
  name: 'pcz-check',
  description: 'Finds faults in pcz plugins and levels',
  libraries: ['-L${libdir}', '-lpcz-check'],
  libraries_private: dependency('threads'),
  requires: pcz_io_dep.found() ? 'pcz-io' : 'pcz',
)
meson.override_dependency('pcz-check', pcz_check_dep)
