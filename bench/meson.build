subdir('city')
subdir('load')
subdir('stream')
subdir('terrain')
subdir('occlusion')
subdir('zone_types')

truth_command = executable('truth', 'truth.c', dependencies: replay_dep, build_by_default: false)

if add_languages('cpp', native: false, required: get_option('peers'))
  subdir('peers')
endif
