if embree_c_dep.found() and pcz_render_dep.found()
  executable('occlusion', 'frames.c', 'main.c', 'rays.c',
    c_args: '-DPLUGIN_FOLDER="@0@"'.format(plugin_build_dir),
    dependencies: [pcz_dep, pcz_io_dep, pcz_render_dep, geom_dep, embree_c_dep, math_dep],
    link_depends: plugin_modules,
  )
endif
