if host_machine.system() == 'linux'
  executable('stream', 'main.c', '../../examples/flyover/tiles.c',
    include_directories: include_directories('../../examples'),
    dependencies: [pcz_kit_dep, replay_dep],
  )
endif
