on_windows = host_machine.system() == 'windows'
loader_system = host_machine.system()
if loader_system not in ['linux', 'windows'] or not get_option('plugin_files')
  loader_system = 'none'
endif

loader_sources = files(
  'load.c', 'loaded_plugin.c', 'options.c', 'plugin_image.c', 'plugin_set.c', 'registry.c',
  'replace.c', 'surface_calls.c', 'surface_edits.c', 'tables.c', 'upgrade.c', 'zone_index.c',
  'system_@0@.c'.format(loader_system),
)
loader_deps = []
if loader_system == 'linux'
  loader_sources += files('elf_file.c')
  loader_deps += dependency('dl')
endif

# A library that finds this file is in its build tree, and takes the plugins from there.
configure_file(output: 'uninstalled', configuration: {})

bindir_to_prefix = ''
foreach part : get_option('bindir').split('/')
  bindir_to_prefix += '../'
endforeach

loader_args = [
  '-DUNINSTALLED_MARKER="loader/uninstalled"',
  '-DPLUGINS_FROM_BINDIR="@0@"'.format(bindir_to_prefix + plugin_install_dir),
  '-DPLUGINS_AT_PREFIX="@0@"'.format(get_option('prefix') / plugin_install_dir),
]

# An archive ends up in a program, which may be anywhere in the parent's build tree.
if meson.is_subproject() and get_option('default_library') == 'static'
  loader_args += [
    '-DPARENT_BUILD_ROOT="@0@"'.format(meson.global_build_root() / ''),
    '-DPLUGINS_IN_BUILD="@0@"'.format(meson.project_build_root() / 'plugins'),
  ]
endif
