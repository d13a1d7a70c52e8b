ogre_bites_dep = dependency('OGRE-Bites', include_type: 'system', required: false)
if ogre_bites_dep.found()
  configure_file(input: 'plugins.cfg.in', output: 'plugins.cfg',
    configuration: {'ogre': ogre_plugin_folder, 'pcz': ogre_plugin.full_path()},
  )
  ogre_example = executable('ogre-town', 'town.cpp',
    cpp_args: '-DPLUGINS_CFG="@0@"'.format(meson.current_build_dir() / 'plugins.cfg'),
    dependencies: [ogre_bites_dep,
                   dependency('OGRE-Overlay', include_type: 'system'),
                   dependency('OGRE-RTShaderSystem', include_type: 'system')],
    link_depends: ogre_plugin,
  )
endif
