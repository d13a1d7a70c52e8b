if not pcz_render_dep.found()
  subdir_done()
endif

render_test_args = '-DBUILD_FOLDER="@0@"'.format(meson.current_build_dir())
studio_lib = static_library('studio', 'studio.c',
  c_args: render_test_args,
  dependencies: [test_support_dep, pcz_render_dep],
)

foreach name : ['renderer', 'opengl', 'render_arguments']
  test(name.replace('_', ' '),
    executable('test_' + name, 'test_@0@.c'.format(name),
      c_args: render_test_args,
      dependencies: [test_support_dep, pcz_render_dep, render_deps, dependency('threads')],
      link_with: studio_lib,
    ),
    depends: plugin_modules,
    env: test_env,
    protocol: 'tap',
    suite: 'render',
    timeout: 120,
  )
endforeach
