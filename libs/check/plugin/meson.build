if host_machine.system() == 'linux'
  check_sources += files(
    'guarded_heap.c', 'check.c', 'child.c', 'question.c', 'random_cases.c', 'sample_surface.c',
    'strict_host.c', 'subject.c', 'trial.c', 'workout.c',
    'rules_answers.c', 'rules_cells.c', 'rules_conduct.c', 'rules_edits.c', 'rules_file.c',
    'rules_geometry.c', 'rules_memory.c', 'rules_order.c', 'rules_sieve.c', 'rules_upgrade.c',
  )
  check_deps += [dependency('dl'), dependency('threads')]
else
  check_sources += files('unsupported.c')
endif
