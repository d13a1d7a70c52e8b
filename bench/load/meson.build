if pcz_io_dep.found()
  executable('load', 'main.c',
    c_args: '-DPLUGIN_FOLDER="@0@"'.format(plugin_build_dir),
    dependencies: [pcz_io_dep, math_dep, dependency('jansson', include_type: 'system')],
    link_depends: plugin_modules,
  )
endif
