if host_machine.system() == 'linux'
  check_sources += files(
    'guarded_heap.c', 'check.c', 'child.c', 'dice.c', 'question.c', 'rig.c', 'subject.c', 'trial.c',
    'workout.c',
    'rules_answers.c', 'rules_conduct.c', 'rules_file.c', 'rules_geometry.c', 'rules_memory.c',
    'rules_order.c',
  )
  check_deps += [dependency('dl'), dependency('threads')]
else
  check_sources += files('unsupported.c')
endif
