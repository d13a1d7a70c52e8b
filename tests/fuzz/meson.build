if pcz_io_dep.found() and not meson.is_cross_build()
  replay = executable('replay', 'levels.c', 'replay.c', dependencies: [pcz_check_dep, pcz_io_dep])
  replay_env = test_env
  replay_env.set('PCZ_REPLAY', replay.full_path())
  test('fuzz-replay', python,
    args: files('test_replay.py'),
    depends: [replay, plugin_modules],
    env: replay_env,
    protocol: 'tap',
    suite: 'io',
    timeout: 300,
  )
endif
