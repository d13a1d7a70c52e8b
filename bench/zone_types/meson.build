if host_machine.system() != 'windows'
  executable('zone-types', files('main.c', 'scenes.c', 'trial.c'),
    dependencies: [plugins_static_dep, math_dep],
  )
endif
