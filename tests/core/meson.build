sweep_dep = declare_dependency(
  link_with: static_library('sweep', 'sweep.c', dependencies: test_support_dep),
  compile_args: '-DPLUGIN_FOLDER="@0@"'.format(plugin_build_dir),
)

# Set PCZ_TEST_EFFORT=20, say, to run the random tests with twenty times as many seeds, and
# PCZ_TEST_ZONE_TYPE to run with one type only.
core_tests = {
  'any_order': [],
  'arguments': [sweep_dep, plugins_static_dep],
  'bad_input': [],
  'base': [base_dep, declare_dependency(compile_args: '-DFOLDER="@0@"'.format(meson.current_build_dir()))],
  'cameras': [],
  'carriers': [],
  'cells': [],
  'chaos': [],
  'cold_questions': [],
  'content': [],
  'explain': [],
  'large_worlds': [dependency('threads')],
  'lattice': [],
  'lifetime': [],
  'memory': [],
  'odd_edits': [],
  'other_engines': [],
  'portals': [],
  'queries': [],
  'random_edits': [],
  'random_queries': [],
  'random_views': [],
  'sloppy_volumes': [],
  'threads': [dependency('threads')],
  'through_teleporters': [],
  'tracking': [],
  'visibility': [],
  'warps': [],
  'random_warps': [],
}
if is_variable('pcz_io_dep') and pcz_io_dep.found()
  core_tests += {'real_levels': [pcz_io_dep]}
endif
if is_variable('building_example')
  core_tests += {'sample_building': [building_dep]}
  test('building example', building_example, depends: plugin_modules, env: test_env, suite: 'core')
endif

foreach name, extra_deps : core_tests
  test(name,
    executable('test_' + name, 'test_' + name + '.c', dependencies: [extra_deps, oracle_dep]),
    depends: plugin_modules,
    env: test_env,
    protocol: 'tap',
    suite: name == 'threads' ? ['core', 'threads'] : 'core',
    timeout: 300,
  )
endforeach

test('arguments-complete', python,
  args: files('test_arguments.py'),
  env: test_env,
  protocol: 'tap',
  suite: 'project',
)
