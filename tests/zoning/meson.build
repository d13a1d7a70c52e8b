zoning_tests = {
  'triangles': executable('test_triangles', 'test_triangles.c', 'hall.c',
    '../../libs/zoning/min_cut.c',
    dependencies: [test_support_dep, geom_dep, pcz_zoning_dep]),
}

if pcz_io_dep.found()
  trial_deps = [test_support_dep, geom_dep, pcz_io_dep, pcz_check_dep]
  trial_lib = static_library('trial', 'building.c', 'trial.c', dependencies: trial_deps)
  foreach name : ['buildings', 'real_levels']
    zoning_tests += {name: executable('test_' + name, 'test_@0@.c'.format(name),
      c_args: '-DTOWN="@0@"'.format(meson.project_source_root() / 'samples' / 'town.glb'),
      dependencies: trial_deps,
      link_with: trial_lib,
    )}
  endforeach
endif

foreach name, program : zoning_tests
  test('zoning-' + name, program,
    depends: plugin_modules,
    env: test_env,
    protocol: 'tap',
    suite: 'zoning',
    timeout: 600,
  )
endforeach

if is_variable('pcz_command') and not meson.is_cross_build()
  test('zoning-command', python,
    args: files('test_command.py'),
    depends: [pcz_command, plugin_modules],
    env: test_env,
    protocol: 'tap',
    suite: 'zoning',
    timeout: 600,
  )
endif
