# How other projects find us: by pkg-config once installed, and by the same names as a subproject.
# The libraries are named by flag, or Meson would make users install cglm, which we only inline.

pkgconfig.generate(
  name: 'pcz',
  description: 'A portal-connected zone scene manager',
  libraries: ['-L${libdir}', '-lpcz'],
  libraries_private: [math_dep, loader_deps],
  variables: {'plugindir': '${prefix}' / plugin_install_dir},
)

# Nothing links a plugin, so this empty header is what makes a parent's targets build them.
if meson.is_subproject() and loader_system != 'none'
  pcz_dep = declare_dependency(
    dependencies: pcz_dep,
    sources: custom_target('pcz plugins',
      output: 'pcz_plugins_built.h',
      command: [find_program('python3'), '-c', ''],
      capture: true,
      depends: plugin_modules,
    ),
    variables: {'plugindir': plugin_build_dir},
  )
endif
meson.override_dependency('pcz', pcz_dep)

# The tests that define a zone type's answers must round as the host's do.
plugin_cflags = cc.get_supported_arguments('-ffp-contract=off')

pkgconfig.generate(
  name: 'pcz-plugin',
  description: 'The headers for writing a pcz zone type; there is nothing to link',
  extra_cflags: plugin_cflags,
  variables: {'plugindir': '${prefix}' / plugin_install_dir},
)
meson.override_dependency('pcz-plugin', declare_dependency(
  compile_args: plugin_cflags,
  dependencies: pcz_plugin_dep,
  variables: {'plugindir': get_option('prefix') / plugin_install_dir},
))

if (get_option('default_library') != 'shared' and host_machine.system() == 'linux' and
    not meson.is_cross_build() and not get_option('b_lto'))
  meson.add_install_script('hide_internals.py',
    find_program('ld.bfd'), find_program('objcopy'), find_program('ar'), get_option('libdir'))
endif
