if not is_variable('pcz_command')
  subdir_done()
endif

foreach name : ['generator', 'reader', 'replay', 'suite']
  test('bench-' + name, python,
    args: files('test_@0@.py'.format(name)),
    depends: plugin_modules + [pcz_command, truth_command],
    env: test_env,
    protocol: 'tap',
    suite: name == 'replay' ? ['threads'] : [],
    timeout: 120,
  )
endforeach
