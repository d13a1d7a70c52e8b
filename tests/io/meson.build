if not pcz_io_dep.found()
  subdir_done()
endif

puppet = custom_target(output: 'puppet.gltf',
  command: [python, files('../cli/puppet.py')],
  capture: true,
)
studio_deps = [
  declare_dependency(compile_args: [
    '-DTEST_FOLDER="@0@"'.format(meson.current_source_dir()),
    '-DPUPPET="@0@"'.format(puppet.full_path()),
    '-DSANITIZED=@0@'.format((get_option('b_sanitize') != 'none').to_int()),
  ]),
  test_support_dep, pcz_io_dep, dependency('jansson', include_type: 'system'),
]
studio_lib = static_library('studio', 'sketch.c', 'studio.c', dependencies: studio_deps)

# One whose decimal point is a comma, and one where it is two bytes. Debian's package is locales.
odd_locales = []
localedef = find_program('localedef', required: false)
if localedef.found() and import('fs').exists('/usr/share/i18n/charmaps')
  foreach name, point : {'comma': '<U002C>', 'arabic': '<U066B>'}
    odd_locales += custom_target(output: name,
      command: [python, files('make_locale.py'), localedef, point, '@OUTPUT@'],
    )
  endforeach
endif
studio_env = test_env
studio_env.set('LOCPATH', meson.current_build_dir())

foreach name : ['arguments', 'format1', 'gltf', 'limits', 'locale', 'meshes', 'out_of_memory', 'place',
                'poses', 'proc', 'rooms', 'save', 'spec']
  test(name,
    executable('test_' + name, 'test_@0@.c'.format(name),
      dependencies: studio_deps,
      link_with: studio_lib,
    ),
    depends: [plugin_modules, odd_locales, puppet],
    env: studio_env,
    protocol: 'tap',
    suite: 'io',
    timeout: 180,
  )
endforeach

if get_option('default_library') == 'shared' and find_program('nm', required: false).found()
  test('symbols', python,
    args: files('test_symbols.py'),
    depends: pcz_io_lib,
    env: test_env,
    protocol: 'tap',
    suite: 'io',
  )
endif

if is_variable('pcz_command')
  command_env = test_env
  command_env.set('PCZ_COMMAND', pcz_command.full_path())
  foreach name, suite : {'camera_file': 'io', 'levels': 'io', 'other_files': 'platform',
                         'other_tools': 'platform'}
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
