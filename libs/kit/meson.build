# What games build on the core: each folder stands on the public API alone.
kit_sources = []
kit_deps = [geom_dep, pcz_dep]

subdir('control')
subdir('graph')
subdir('stream')
subdir('tree')

pcz_kit_lib = library('pcz-kit', kit_sources,
  c_args: '-DPCZ_BUILDING',
  dependencies: kit_deps,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
  install_rpath: '$ORIGIN',
)
pcz_kit_dep = declare_dependency(link_with: pcz_kit_lib, dependencies: pcz_dep)

pkgconfig.generate(
  name: 'pcz-kit',
  description: 'Controllers, inherited state, active sets, paths, sound and streaming for pcz',
  libraries: ['-L${libdir}', '-lpcz-kit'],
  libraries_private: dependency('threads'),
  requires: 'pcz',
)
meson.override_dependency('pcz-kit', pcz_kit_dep)
