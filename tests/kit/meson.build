kit_tests = {
  'arguments': [sweep_dep],
  'controls': [],
  'large_worlds': [dependency('threads')],
  'memory': [],
  'paths': [],
  'sets': [],
  'sound': [],
  'streamer': [dependency('threads')],
  'tree': [],
}
if pcz_io_dep.found()
  kit_tests += {'levels': [pcz_io_dep]}
endif

foreach name, extra_deps : kit_tests
  test('kit-' + name,
    executable('test_' + name, 'test_@0@.c'.format(name),
      dependencies: [extra_deps, oracle_dep, pcz_kit_dep],
    ),
    depends: plugin_modules,
    env: test_env,
    protocol: 'tap',
    suite: name == 'streamer' ? ['kit', 'threads'] : 'kit',
    timeout: 300,
  )
endforeach

if example_programs.length() > 0 and not meson.is_cross_build()
  test('kit-examples', python,
    args: files('test_examples.py'),
    depends: [example_programs, plugin_modules],
    env: test_env,
    protocol: 'tap',
    suite: 'kit',
    timeout: 300,
  )
endif

if pcz_io_dep.found() and not meson.is_cross_build()
  test('kit-khronos', python,
    args: files('test_khronos.py'),
    depends: [executable('poses', 'poses.c', dependencies: pcz_io_dep), plugin_modules],
    env: test_env,
    protocol: 'tap',
    suite: 'kit',
  )
endif
