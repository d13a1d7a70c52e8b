if host_machine.system() != 'linux' or meson.is_cross_build()
  subdir_done()
endif

lender = shared_library('lender', '../loader/file_plugin.c',
  include_directories: test_include,
  dependencies: pcz_plugin_dep,
  link_with: mock_type_lib,
)
borrower = shared_module('borrower', '../loader/file_plugin.c',
  c_args: '-DPCZ_PLUGIN_ENTRY=some_other_entry',
  include_directories: test_include,
  dependencies: pcz_plugin_dep,
  link_with: [mock_type_lib, lender],
  override_options: ['b_asneeded=false'],
)
test('dlopen',
  executable('test_dlopen', 'test_dlopen.c',
    c_args: loader_test_args + [
      '-DBORROWER="@0@"'.format(borrower.full_path()),
      '-DLENDER="@0@"'.format(lender.full_path()),
    ],
    dependencies: test_support_dep,
    link_with: [workshop_lib, mock_type_lib],
  ),
  depends: [borrower, variant_plugins],
  env: test_env,
  protocol: 'tap',
  suite: 'loader',
)

# These build and install programs of their own, which sanitizers cannot follow.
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
