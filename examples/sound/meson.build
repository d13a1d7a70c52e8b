openal_dep = dependency('openal', include_type: 'system', required: false)
if openal_dep.found()
  example_programs += executable('sound', 'sound.c', dependencies: [pcz_kit_dep, openal_dep, math_dep])
endif
