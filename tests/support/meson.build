test_include = include_directories('..')

test_support_lib = static_library('test-support',
  files(
    'counting_allocator.c', 'digest.c', 'fixture.c', 'random.c', 'scenes.c', 'shorthand.c',
  ),
  dependencies: [pcz_plugin_dep, cmocka_dep],
)

# Include its headers as "support/fixture.h" and so on.
test_support_dep = declare_dependency(
  link_with: test_support_lib,
  include_directories: test_include,
  dependencies: [pcz_dep, cmocka_dep, math_dep],
)
