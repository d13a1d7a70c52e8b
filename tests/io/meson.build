if not pcz_io_dep.found()
  subdir_done()
endif

studio_deps = [test_support_dep, pcz_io_dep, dependency('jansson', include_type: 'system')]
studio_lib = static_library('studio', 'sketch.c', 'studio.c', dependencies: studio_deps)

foreach name : ['gltf', 'meshes', 'place', 'proc', 'rooms', 'save']
  test(name,
    executable('test_' + name, 'test_@0@.c'.format(name),
      dependencies: studio_deps,
      link_with: studio_lib,
    ),
    depends: plugin_modules,
    env: test_env,
    protocol: 'tap',
    suite: 'io',
    timeout: 180,
  )
endforeach

if is_variable('pcz_command')
  command_env = test_env
  command_env.set('PCZ_COMMAND', pcz_command.full_path())
  foreach name, suite : {'levels': 'io', 'other_tools': 'platform'}
    test(name, python,
      args: files('test_@0@.py'.format(name)),
      depends: [pcz_command, plugin_modules],
      env: command_env,
      protocol: 'tap',
      suite: suite,
      timeout: 300,
    )
  endforeach
endif
