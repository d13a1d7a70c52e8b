if not pcz_io_dep.found() or meson.is_cross_build()
  subdir_done()
endif

# To add a target, list its sources here. Its seeds go in seeds.py, and its finds in finds/NAME.
fuzz_targets = {
  'edits': ['edits.c', 'edits_changes.c', 'edits_questions.c', 'edits_values.c'],
  'gltf': ['gltf.c', 'level.c'],
  'map': ['map.c', 'level.c'],
  'proc': ['proc.c', 'level.c'],
  'small': ['small.c', 'level.c', '../../cli/camera_file.c', '../../cli/terminal.c'],
}
fuzz_mutators = {'gltf': ['json_mutator.c']}

fuzz_deps = [pcz_check_dep, pcz_io_dep, pcz_kit_dep, replay_dep, test_support_dep]
foreach name, sources : fuzz_targets
  target = static_library('target_' + name, sources, 'target.c', dependencies: fuzz_deps)
  replay = executable('replay_' + name, 'replay.c', dependencies: fuzz_deps, link_with: target)
  replay_env = test_env
  replay_env.set('PCZ_REPLAY', replay.full_path())
  test('fuzz-' + name, python,
    args: files('test_replay.py'),
    depends: [replay, plugin_modules],
    env: replay_env,
    protocol: 'tap',
    suite: 'io',
    timeout: 300,
  )
  if '-fsanitize=fuzzer-no-link' in get_option('c_args')
    fuzzer = executable('fuzz_' + name, fuzz_mutators.get(name, []),
      dependencies: fuzz_deps + io_deps,
      link_args: '-fsanitize=fuzzer',
      link_whole: target,
    )
    alias_target('fuzz-' + name, [fuzzer] + plugin_modules)
  endif
endforeach
