project('consumer', 'c')

executable('consumer', 'main.c', dependencies: dependency('pcz'))

# Only a subproject offers these.
static_plugins = dependency('pcz-static-plugins', required: false)
if static_plugins.found()
  executable('consumer-with-plugins', 'main.c',
    c_args: '-DLINK_PLUGINS',
    dependencies: [dependency('pcz'), static_plugins],
  )
endif
