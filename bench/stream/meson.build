if host_machine.system() == 'linux' and pcz_io_dep.found()
  executable('stream', 'main.c', '../../examples/flyover/tiles.c',
    include_directories: include_directories('../../examples'),
    dependencies: [pcz_kit_dep, replay_dep, dependency('spng', include_type: 'system')],
  )
endif
