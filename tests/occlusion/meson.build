props_lib = static_library('test-props', 'props.c', dependencies: test_support_dep)

foreach name : ['blockers', 'random_meshes', 'reported']
  test('occlusion-' + name,
    executable('test_' + name, 'test_@0@.c'.format(name),
      link_with: props_lib,
      dependencies: [test_support_dep, plugins_static_dep, dependency('threads')],
    ),
    depends: plugin_modules,
    env: test_env,
    protocol: 'tap',
    suite: name == 'random_meshes' ? ['core', 'occlusion', 'threads'] : ['core', 'occlusion'],
    timeout: 600,
  )
endforeach
