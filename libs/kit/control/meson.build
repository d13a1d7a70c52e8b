kit_sources += files('controls.c', 'copies.c', 'keyframes.c', 'keys.c', 'reach.c')
