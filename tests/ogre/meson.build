if not is_variable('ogre_plugin')
  subdir_done()
endif

ogre_paths = {
  'PCZ_PLUGIN': ogre_plugin.full_path(),
  'OGRE_PLUGINS': ogre_plugin_folder,
  'OGRE_MEDIA': ogre_main_dep.get_variable(pkgconfig: 'prefix') / 'share/OGRE/Media',
  'TOWN': meson.project_source_root() / 'samples/town.glb',
  'COTTAGE': meson.current_source_dir() / 'cottage.gltf',
  'LAWN': meson.current_source_dir() / 'lawn.gltf',
}
ogre_test_needs = [ogre_plugin]
if is_variable('pcz_command')
  found_house = custom_target(output: 'found_house.glb',
    command: [python, files('find_house.py'), pcz_command, '@OUTPUT@'],
    depends: plugin_modules,
    env: test_env,
    build_by_default: false,
  )
  ogre_test_needs += found_house
  ogre_paths += {'FOUND_HOUSE': found_house.full_path()}
endif
ogre_test_args = []
foreach name, path : ogre_paths
  ogre_test_args += '-D@0@="@1@"'.format(name, path)
endforeach

ogre_tests = {}
headless_tests = ['scene', 'zones', 'levels']
foreach name : headless_tests + ['pictures']
  ogre_tests += {name: executable('test_' + name, 'test_@0@.cpp'.format(name),
    cpp_args: ogre_test_args,
    dependencies: [pcz_ogre_dep, cmocka_dep, dependency('dl')],
    override_options: 'optimization=0', # Ogre's headers are slow to optimise
  )}
endforeach

foreach name : headless_tests
  test('ogre ' + name, ogre_tests[name],
    depends: ogre_plugin,
    env: test_env,
    protocol: 'tap',
    suite: 'ogre',
    timeout: 120,
  )
endforeach

if not (find_program('Xvfb', required: false).found() and
        import('fs').exists(ogre_plugin_folder / 'RenderSystem_GL.so'))
  subdir_done()
endif
with_xvfb = find_program(meson.project_source_root() / 'bench/peers/ogre_xvfb.sh')

# Ogre's GL render system and the driver keep memory to the end.
ogre_gl_env = test_env
ogre_gl_env.set('LSAN_OPTIONS', 'detect_leaks=0')
test('ogre pictures', with_xvfb,
  args: ogre_tests['pictures'],
  depends: ogre_test_needs,
  env: ogre_gl_env,
  protocol: 'tap',
  suite: 'ogre',
  timeout: 240,
)

if is_variable('ogre_example')
  test('ogre example', with_xvfb,
    args: [python.full_path(), files('test_example.py')],
    depends: ogre_example,
    env: ogre_gl_env,
    protocol: 'tap',
    suite: 'ogre',
    timeout: 120,
  )
endif
