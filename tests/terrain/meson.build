land_lib = static_library('test-land', 'land.c', dependencies: test_support_dep)

foreach name : ['chunks', 'ground', 'zones']
  test('terrain-' + name,
    executable('test_' + name, 'test_@0@.c'.format(name),
      link_with: land_lib,
      dependencies: test_support_dep,
    ),
    depends: plugin_modules,
    env: test_env,
    protocol: 'tap',
    suite: 'terrain',
    timeout: 300,
  )
endforeach
