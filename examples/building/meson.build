building_dep = declare_dependency(
  sources: files('building.c'),
  include_directories: include_directories('.'),
  dependencies: pcz_dep,
)
building_example = executable('building', 'main.c', dependencies: building_dep)
