ode_dep = dependency('ode', include_type: 'system', required: false)
if ode_dep.found()
  example_programs += executable('physics', 'physics.c', dependencies: [pcz_kit_dep, ode_dep, math_dep])
endif
