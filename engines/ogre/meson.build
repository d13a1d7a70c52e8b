ogre_wanted = get_option('ogre').require(pcz_io_dep.found(),
  error_message: 'the plugin for Ogre needs the loaders')
ogre_main_dep = dependency('OGRE', version: '>= 1.12.10', include_type: 'system',
  required: ogre_wanted)
if not ogre_main_dep.found() or not add_languages('cpp', native: false, required: ogre_wanted)
  subdir_done()
endif

ogre_plugin_folder = ogre_main_dep.get_variable(pkgconfig: 'plugindir')
ogre_install_dir = get_option('libdir') / 'OGRE'
pcz_ogre_dep = declare_dependency(
  include_directories: [include_directories('include'), public_include],
  dependencies: ogre_main_dep,
)

# With the C++ library's templates exported too, dlclose would not unload it.
ogre_plugin = shared_module('Plugin_pcz',
  'blockers.cpp', 'cull.cpp', 'level.cpp', 'manager.cpp', 'meshes.cpp', 'node.cpp', 'queries.cpp',
  'world.cpp',
  name_prefix: '',
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
  link_depends: 'exports.map',
  dependencies: [pcz_ogre_dep, pcz_dep, pcz_io_dep, plugins_static_dep],
  gnu_symbol_visibility: 'inlineshidden',
  install: true,
  install_dir: ogre_install_dir,
  install_rpath: '$ORIGIN/..:' + get_option('prefix') / get_option('libdir'),
)
install_headers('include/pcz/ogre.h', subdir: 'pcz')

# Ogre adds its version to a name in plugins.cfg that has no ".so".
ogre_version = ogre_main_dep.version().split('.')
ogre_suffix = ogre_version[0] == '1' ? ogre_main_dep.version() : '.'.join(ogre_version[0], ogre_version[1])
install_symlink('Plugin_pcz.so.' + ogre_suffix,
  pointing_to: 'Plugin_pcz.so',
  install_dir: ogre_install_dir,
)

if not get_option('examples').disabled() and not meson.is_subproject()
  subdir('example')
endif
