# Bullet's tree and Embree's callbacks are compiled into their drivers, which get every advantage.
cpp = meson.get_compiler('cpp')
fast_args = cpp.get_supported_arguments('-mavx2', '-mfma', '-mpopcnt', '-mbmi')

ogre_dep = dependency('OGRE-PCZ', include_type: 'system', required: get_option('peers'))
if ogre_dep.found()
  ogre_plugins = dependency('OGRE').get_variable(pkgconfig: 'plugindir')
  ogre_args = ['-DNDEBUG', '-DOGRE_PLUGIN_DIR="@0@"'.format(ogre_plugins)]
  ogre_scene_lib = static_library('ogre-scene', 'ogre_scene.cpp',
    cpp_args: ogre_args,
    dependencies: [ogre_dep, replay_dep],
  )
  executable('ogre', 'ogre.cpp',
    cpp_args: ogre_args,
    dependencies: [ogre_dep, replay_dep],
    link_with: ogre_scene_lib,
  )
  if is_variable('ogre_plugin')
    executable('ogre-slot', 'ogre_slot.cpp',
      cpp_args: ogre_args + ['-DPCZ_PLUGIN="@0@"'.format(ogre_plugin.full_path())],
      dependencies: [ogre_dep, pcz_ogre_dep, replay_dep],
      link_with: ogre_scene_lib,
      link_depends: ogre_plugin,
    )
  endif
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
