land_lib = static_library('test-land', 'land.c', dependencies: test_support_dep)

terrain_tests = {'chunks': [], 'ground': [], 'zones': []}
if pcz_io_dep.found()
  terrain_tests += {'files': [pcz_io_dep]}
endif

foreach name, extra_deps : terrain_tests
  test('terrain-' + name,
    executable('test_' + name, 'test_@0@.c'.format(name),
      link_with: land_lib,
      dependencies: [test_support_dep, extra_deps],
    ),
    depends: plugin_modules,
    env: test_env,
    protocol: 'tap',
    suite: 'terrain',
    timeout: 300,
  )
endforeach
