if not is_variable('pcz_command') or meson.is_cross_build()
  subdir_done()
endif

cli_tests = ['answers', 'bad_input', 'level_tools', 'measure', 'progress', 'terrain', 'usage', 'warps']
if pcz_render_dep.found()
  cli_tests += ['files', 'lighting', 'occlusion', 'pictures', 'town', 'trust']
endif
if pcz_render_dep.found() and 'zone_voxel' in example_plugins
  cli_tests += 'zone_types'
endif
if sdl_dep.found()
  cli_tests += 'viewer'
endif

stranger_plugins = [example_plugins.get('zone_voxel', []), example_plugins.get('zone_grid', [])]

foreach flaw : ['SLOW', 'FORGETFUL']
  stranger_plugins += shared_module('zone_' + flaw.to_lower(), 'poor_plugin.c',
    name_prefix: '',
    c_args: '-DIS_SLOW=@0@'.format((flaw == 'SLOW').to_int()),
    dependencies: pcz_plugin_dep,
    gnu_symbol_visibility: 'hidden',
  )
endforeach

foreach name : cli_tests
  test('cli-' + name, python,
    args: files('test_@0@.py'.format(name)),
    depends: [pcz_command, plugin_modules, variant_plugins, sample_tools, stranger_plugins],
    env: test_env,
    protocol: 'tap',
    suite: 'cli',
    timeout: 300,
  )
endforeach
