kit_sources += files('controls.c', 'copies.c', 'keyframes.c', 'keys.c', 'two_bone_ik.c')
