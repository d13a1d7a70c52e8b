# These build and install programs of their own, which sanitizers cannot follow.
if host_machine.system() != 'linux' or meson.is_cross_build()
  subdir_done()
endif

consumer_program = executable('consumer-program', 'consumer/main.c', dependencies: pcz_dep)

test('abi', python,
  args: files('test_abi.py'),
  depends: [consumer_program, check_sound_plugin, plugin_modules],
  env: test_env,
  protocol: 'tap',
  suite: 'platform',
  timeout: 300,
)
test('install', python,
  args: files('test_install.py'),
  env: test_env,
  priority: 1,
  protocol: 'tap',
  suite: 'platform',
  timeout: 1800,
)
