if pcz_io_dep.found()
  localedef = find_program('localedef', required: false)
  comma_locale = []
  if localedef.found() and import('fs').exists('/usr/share/i18n/locales/de_DE')
    comma_locale = custom_target(output: 'comma',
      command: [localedef, '-i', 'de_DE', '-f', 'ISO-8859-1', './@OUTPUT@'],
    )
  endif

  test('level check',
    executable('test_level_check', 'test_level_check.c',
      c_args: '-DBUILD_FOLDER="@0@"'.format(meson.current_build_dir()),
      dependencies: [test_support_dep, pcz_check_dep, pcz_io_dep],
    ),
    depends: [plugin_modules, comma_locale],
    env: test_env,
    protocol: 'tap',
    suite: 'check',
  )
endif

if host_machine.system() != 'linux' or meson.is_cross_build()
  subdir_done()
endif

if pcz_io_dep.found()
  test('check arguments',
    executable('test_check_arguments', 'test_check_arguments.c',
      c_args: '-DBUILD_FOLDER="@0@"'.format(meson.current_build_dir()),
      dependencies: [test_support_dep, pcz_check_dep, pcz_io_dep],
    ),
    depends: plugin_modules,
    env: test_env,
    protocol: 'tap',
    suite: 'check',
  )
endif

threads_dep = dependency('threads')
flawed_plugins = []
foreach flaw : [
  'none', 'loads', 'one-export', 'standalone', 'entry', 'unknown-extensions', 'creates',
  'returns', 'returns-hang', 'returns-exit', 'succeeds', 'sink-capacity', 'sink-stop', 'held-only',
  'once-each', 'cull-complete', 'cast-complete', 'follows-changes', 'extreme-boxes', 'exact',
  'deep-count', 'repeatable', 'allocator-use', 'within-blocks', 'no-leaks', 'out-of-memory',
  'borrowed-arguments', 'queries-allocate-nothing', 'queries-write-nothing', 'independent',
  'no-globals', 'concurrent', 'no-threads-left', 'silent', 'newer-host', 'order-extension',
  'no-unique-symbols', 'cells-extension', 'geometry-extension', 'geometry-floating',
  'materials-extension', 'materials-overrun', 'hits-extension', 'geometry-patch', 'patch-anywhere',
  'patch-ignored', 'grids-extension', 'upgrade-extension',
  'sieve-extension',
]
  flawed_plugins += shared_module('flawed-' + flaw, 'flawed_plugin.c',
    name_prefix: '',
    c_args: ['-DFLAW="@0@"'.format(flaw), '-DFLAW_' + flaw.underscorify()],
    dependencies: [flaw == 'standalone' ? pcz_dep : pcz_plugin_dep, threads_dep],
    gnu_symbol_visibility: 'hidden',
    # The checker must find the flaws by itself.
    override_options: ['b_sanitize=none'],
  )
endforeach

test('plugin check',
  executable('test_plugin_check', 'test_plugin_check.c',
    c_args: [
      '-DFLAWED_FOLDER="@0@"'.format(meson.current_build_dir()),
      '-DPLUGIN_FOLDER="@0@"'.format(plugin_build_dir),
    ],
    dependencies: [pcz_check_dep, cmocka_dep],
  ),
  depends: [flawed_plugins, plugin_modules],
  env: test_env,
  protocol: 'tap',
  suite: 'check',
  timeout: 300,
)

sound_plugins = {}
foreach module : plugin_modules
  sound_plugins += {module.name(): module}
endforeach
example_needs = {
  'zone_grid': 'the examples', 'zone_voxel': 'the examples', 'zone_sweep': 'a C++ compiler',
  'zone_list': 'rustc',
}
foreach id, tool : example_needs
  sound_plugins += {id: example_plugins.get(id, ['--skip', 'needs ' + tool])}
endforeach
if cc.get_id() == 'clang' and get_option('b_sanitize').contains('address')
  sound_plugins += {'zone_sweep': ['--skip', 'Clang\'s ASan cannot throw under a C program']}
endif

check_sound_plugin = executable('check_sound_plugin', 'check_sound_plugin.c',
  dependencies: pcz_check_dep,
)
foreach id, arguments : sound_plugins
  test(id + ' keeps the contract', check_sound_plugin,
    args: arguments,
    depends: plugin_modules,
    env: test_env,
    protocol: 'tap',
    suite: 'check',
    timeout: 300,
  )
endforeach

if is_variable('pcz_command')
  test('plugin-check command', python,
    args: files('test_command.py'),
    depends: [pcz_command, flawed_plugins, plugin_modules],
    env: test_env,
    protocol: 'tap',
    suite: 'check',
    timeout: 300,
  )
endif
