embree_c_dep = cc.find_library('embree3',
  has_headers: 'embree3/rtcore.h',
  required: get_option('peers'),
)
if embree_c_dep.found()
  executable('terrain', 'main.c',
    dependencies: [pcz_dep, plugins_static_dep, embree_c_dep, math_dep],
  )
endif
