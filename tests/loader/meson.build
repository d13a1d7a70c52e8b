mock_type_lib = static_library('mock-type', 'mock_type.c',
  include_directories: test_include,
  dependencies: pcz_plugin_dep,
  gnu_symbol_visibility: 'hidden',
)

variant_plugins = []
foreach name, definitions : {
  'plain': [],
  'foreign': ['-DPCZ_PLUGIN_ENTRY=some_other_entry'],
  'abi-2': ['-DABI=0x20000'],
  'annex': ['-DID="annex"', '-DNEED="base"'],
  'base-0': ['-DID="base"', '-DVERSION=0'],
  'base-1': ['-DID="base"'],
  'base-2': ['-DID="base"', '-DVERSION=2'],
  'base-resident': ['-DID="base"', '-DVERSION=3'],
  'base-cyclic': ['-DID="base"', '-DNEED="annex"'],
  'base-failing': ['-DID="base"', '-DVICE=MOCK_FAILS_APPLY'],
  'base-renamed': ['-DID="base"', '-DTYPE="renamed"'],
}
  variant_plugins += shared_module('variant-' + name, 'file_plugin.c',
    name_prefix: '',
    c_args: definitions,
    include_directories: test_include,
    dependencies: pcz_plugin_dep,
    link_with: mock_type_lib,
    link_args: name == 'base-resident' and not on_windows ? '-Wl,-z,nodelete' : [],
    gnu_symbol_visibility: 'hidden',
  )
endforeach
foreach version : host_machine.system() == 'linux' ? ['1', '2'] : []
  variant_plugins += shared_module('variant-unique-' + version, 'unique_plugin.c',
    name_prefix: '',
    c_args: '-DVERSION=' + version,
    dependencies: pcz_plugin_dep,
  )
endforeach
subdir('private')

# Were a test to depend on the plugin itself, Meson would put its library on the search path.
split_plugin_built = custom_target(output: 'split.stamp',
  command: [python, '-c', ''],
  capture: true,
  depends: split_plugin,
)

loader_test_args = [
  '-DVARIANT_FOLDER="@0@"'.format(meson.current_build_dir()),
  '-DPLUGIN_FOLDER="@0@"'.format(plugin_build_dir),
  '-DPRIVATE_LIBRARY="@0@"'.format(import('fs').name(private_library.full_path())),
  '-DTEXT_FILE="@0@"'.format(meson.current_source_dir() / 'meson.build'),
]
workshop_lib = static_library('workshop', 'workshop.c', 'yard.c',
  c_args: loader_test_args,
  dependencies: test_support_dep,
)

foreach name : ['loading', 'misbehaving', 'swapping']
  test(name,
    executable('test_' + name, 'test_@0@.c'.format(name),
      c_args: loader_test_args,
      dependencies: [test_support_dep, plugins_static_dep],
      link_with: [workshop_lib, mock_type_lib],
    ),
    depends: [variant_plugins, split_plugin_built, plugin_modules],
    env: test_env,
    protocol: 'tap',
    suite: 'loader',
    timeout: 120,
  )
endforeach
