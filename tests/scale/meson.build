foreach name : ['box_tree', 'city', 'crowds', 'jobs', 'tangles']
  test(name,
    executable('test_' + name, 'test_' + name + '.c',
               dependencies: [oracle_dep, pcz_kit_dep, dependency('threads'), name == 'box_tree' ? geom_dep : []]),
    depends: plugin_modules,
    env: test_env,
    protocol: 'tap',
    suite: name == 'jobs' ? ['core', 'threads'] : 'core',
    timeout: 300,
  )
endforeach
