if add_languages('cpp', required: false, native: false)
  example_plugins += {'zone_sweep': shared_module('zone_sweep', 'zone_sweep.cpp',
    name_prefix: '',
    cpp_args: '-ffp-contract=off',
    override_options: ['cpp_std=c++17'],
    dependencies: pcz_plugin_dep,
    gnu_symbol_visibility: 'inlineshidden',
  )}
endif
