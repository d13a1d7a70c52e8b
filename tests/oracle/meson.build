oracle_lib = static_library('oracle',
  files(
    'beams.c', 'compare_lines.c', 'compare_overlaps.c', 'compare_views.c', 'edits.c',
    'generate.c', 'geometry.c', 'model.c', 'outcome.c', 'proc_file.c', 'rays.c', 'route.c',
    'shortest.c', 'stage.c', 'warps.c',
  ),
  include_directories: test_include,
  dependencies: [pcz_plugin_dep, cmocka_dep],
)

oracle_dep = declare_dependency(link_with: oracle_lib, dependencies: test_support_dep)

test('oracle', executable('test_oracle', 'test_oracle.c', dependencies: oracle_dep),
  env: test_env,
  protocol: 'tap',
  suite: 'core',
  timeout: 300,
)
