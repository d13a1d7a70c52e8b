if 'zone_voxel' not in example_plugins or not pcz_io_dep.found() or loader_system == 'none'
  subdir_done()
endif

aging_plugins = []
foreach version : [1, 2]
  aging_plugins += shared_module('aging@0@'.format(version), 'aging_plugin.c',
    c_args: '-DVERSION=@0@'.format(version),
    dependencies: pcz_plugin_dep,
    gnu_symbol_visibility: 'hidden',
  )
endforeach

foreach name : ['upgrade', 'voxels']
  test('surfaces-' + name,
    executable('test_' + name, 'test_@0@.c'.format(name),
      c_args: [
        '-DVOXEL_PLUGIN="@0@"'.format(example_plugins['zone_voxel'].full_path()),
        '-DFIRST_VERSION="@0@"'.format(aging_plugins[0].full_path()),
        '-DSECOND_VERSION="@0@"'.format(aging_plugins[1].full_path()),
      ],
      dependencies: [test_support_dep, pcz_io_dep, pcz_check_dep, dependency('dl')],
    ),
    depends: [plugin_modules, aging_plugins, example_plugins['zone_voxel']],
    env: test_env,
    protocol: 'tap',
    suite: 'surfaces',
    timeout: 300,
  )
endforeach
