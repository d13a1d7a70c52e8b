oracle_lib = static_library('oracle',
  files(
    'beams.c', 'compare_lines.c', 'compare_overlaps.c', 'compare_views.c', 'generate.c',
    'geometry.c', 'model.c', 'rays.c', 'route.c', 'stage.c',
  ),
  include_directories: test_include,
  dependencies: [pcz_plugin_dep, cmocka_dep],
)

oracle_dep = declare_dependency(link_with: oracle_lib, dependencies: test_support_dep)
