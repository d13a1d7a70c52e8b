# These drive the zone types through the ABI alone. They need neither the host nor cmocka.
zone_test_include = include_directories('..')
zone_test_lib = static_library('zone-test',
  files('../support/random.c', 'answers.c', 'harness.c', 'model.c', 'subject.c'),
  include_directories: zone_test_include,
  dependencies: pcz_plugin_dep,
)

foreach name : ['contract', 'edits', 'kernels', 'order']
  test('zone-' + name,
    executable('test_' + name, 'test_@0@.c'.format(name),
      include_directories: zone_test_include,
      link_with: zone_test_lib,
      dependencies: [plugins_static_dep, math_dep],
    ),
    env: {'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1'},
    protocol: 'tap',
    suite: 'plugins',
    timeout: 300,
  )
endforeach
