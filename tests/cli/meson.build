if not is_variable('pcz_command') or meson.is_cross_build()
  subdir_done()
endif

cli_tests = ['answers', 'bad_input', 'level_tools', 'progress', 'terrain', 'usage', 'warps']
if pcz_render_dep.found()
  cli_tests += ['files', 'lighting', 'occlusion', 'pictures', 'town', 'trust']
endif
if sdl_dep.found()
  cli_tests += 'viewer'
endif

foreach name : cli_tests
  test('cli-' + name, python,
    args: files('test_@0@.py'.format(name)),
    depends: [pcz_command, plugin_modules, variant_plugins, sample_tools],
    env: test_env,
    protocol: 'tap',
    suite: 'cli',
    timeout: 300,
  )
endforeach
