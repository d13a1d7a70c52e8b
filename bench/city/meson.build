# It reads POSIX clocks.
if host_machine.system() != 'windows'
  executable('city', 'city.c', 'main.c',
    dependencies: [pcz_dep, replay_dep],
    link_depends: plugin_modules,
  )
endif
