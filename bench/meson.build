subdir('zone_types')

if not is_variable('replay_dep')
  assert(not get_option('peers').enabled(), 'The peers need the cli feature')
  subdir_done()
endif

truth_command = executable('truth', 'truth.c', dependencies: replay_dep, build_by_default: false)

if add_languages('cpp', native: false, required: get_option('peers'))
  subdir('peers')
endif
