if not pcz_render_dep.found()
  subdir_done()
endif

test('renderer',
  executable('test_renderer', 'test_renderer.c', dependencies: [test_support_dep, pcz_render_dep]),
  depends: plugin_modules,
  env: test_env,
  protocol: 'tap',
  suite: 'render',
  timeout: 120,
)
