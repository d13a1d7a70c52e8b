foreach name : ['reach', 'random_lights']
  test('lights-' + name,
    executable('test_' + name, 'test_@0@.c'.format(name), dependencies: oracle_dep),
    depends: plugin_modules,
    env: test_env,
    protocol: 'tap',
    suite: 'core',
    timeout: 300,
  )
endforeach
