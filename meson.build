project('pcz', 'c',
  version: '1.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'buildtype=release', 'warning_level=3'],
)

cc = meson.get_compiler('c')
pkgconfig = import('pkgconfig')

add_project_arguments(
  cc.get_supported_arguments(
    '-Wconversion', '-Wformat=2', '-Wmissing-prototypes', '-Wshadow', '-Wstrict-prototypes',
    '-Wundef', '-Wvla',
    # Every zone type and instruction set must round alike: see pcz_region_meets.
    '-ffp-contract=off',
    '-fno-math-errno',
  ),
  host_machine.system() == 'windows' ? [] : ['-D_POSIX_C_SOURCE=200809L'],
  language: 'c',
)

math_dep = cc.find_library('m', required: false)
cglm_dep = dependency('cglm', include_type: 'system')
plugin_install_dir = get_option('libdir') / 'pcz'

subdir('host')
subdir('plugins')
subdir('host/package')

if not get_option('core_only')
  subdir('libs')
  subdir('host/render')
  subdir('cli')
  subdir('engines/ogre')
  if not meson.is_subproject()
    subdir('examples')
    subdir('samples')
    subdir('bench')
    subdir('tests')
  endif
endif

subdir('host/package/cmake')

if is_variable('pcz_command')
  alias_target('command', [pcz_command] + plugin_modules) # all that ./run needs to draw
endif
