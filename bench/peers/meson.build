# Bullet's tree and Embree's callbacks are compiled into their drivers, which get every advantage.
cpp = meson.get_compiler('cpp')
fast_args = cpp.get_supported_arguments('-mavx2', '-mfma', '-mpopcnt', '-mbmi')

ogre_dep = dependency('OGRE-PCZ', include_type: 'system', required: get_option('peers'))
if ogre_dep.found()
  ogre_plugins = dependency('OGRE').get_variable(pkgconfig: 'plugindir')
  executable('ogre', 'ogre.cpp', 'ogre_scene.cpp',
    cpp_args: ['-DNDEBUG', '-DOGRE_PLUGIN_DIR="@0@"'.format(ogre_plugins)],
    dependencies: [ogre_dep, replay_dep],
  )
endif

bullet_dep = dependency('bullet', include_type: 'system', required: get_option('peers'))
if bullet_dep.found()
  executable('bullet', 'bullet.cpp',
    cpp_args: ['-DNDEBUG'] + fast_args,
    dependencies: [bullet_dep, replay_dep],
  )
endif

embree_dep = cpp.find_library('embree3',
  has_headers: 'embree3/rtcore.h',
  required: get_option('peers'),
)
if embree_dep.found()
  executable('embree', 'embree.cpp',
    cpp_args: ['-DNDEBUG'] + fast_args,
    dependencies: [embree_dep, replay_dep],
  )
endif
