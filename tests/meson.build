cmocka_dep = dependency('cmocka', required: get_option('tests'))
if not cmocka_dep.found()
  subdir_done()
endif

test_env = environment({
  # The leak checker can crash on the thread-local storage of dlopened GL drivers.
  'ASAN_OPTIONS': 'intercept_tls_get_addr=0',
  'CMOCKA_MESSAGE_OUTPUT': 'TAP',
  'PCZ_PLUGIN_PATH': plugin_build_dir,
  # Public levels and heightmaps. Tests that need them skip when the folder is absent.
  'PCZ_TEST_DATA': meson.project_source_root() / '..' / 'shared',
  'PCZ_BUILD_ROOT': meson.project_build_root(),
  'PYTHONDONTWRITEBYTECODE': '1',
  'PYTHONPATH': meson.current_source_dir() / 'support',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
})

python = find_program('python3')

# For --gdb or --wrapper, add --setup=bare.
add_test_setup('usual', exe_wrapper: find_program('support/mend_skips.sh'), is_default: true)
add_test_setup('bare')

subdir('support')
subdir('oracle')
subdir('plugins')
subdir('loader')
subdir('core')
subdir('scale')
subdir('lights')
subdir('terrain')
subdir('occlusion')
subdir('surfaces')
subdir('kit')
subdir('io')
subdir('check')
subdir('zoning')
subdir('fuzz')
subdir('render')
subdir('ogre')
subdir('cli')
subdir('bench')
subdir('platform')
subdir('project')
