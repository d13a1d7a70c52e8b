plugin_common_sources = files('kernels.c', 'regrowth.c', 'select.c', 'services.c', 'simd/scalar.c', 'tree.c')
if host_machine.cpu_family() == 'x86_64'
  plugin_common_sources += files('simd/avx2.c', 'simd/sse2.c')
elif host_machine.cpu_family() == 'aarch64'
  plugin_common_sources += files('simd/neon.c')
endif

# See ZONE_HAS_AVX2 in kernels.h.
plugin_common_args = []
unaligned_moves = '-Wa,-muse-unaligned-vector-move'
if host_machine.system() == 'windows' and cc.has_argument(unaligned_moves)
  plugin_common_args += [unaligned_moves, '-DZONE_UNALIGNED_MOVES']
endif

plugin_common_dep = declare_dependency(
  link_with: static_library('zone-common', plugin_common_sources,
    c_args: plugin_common_args,
    include_directories: plugin_include,
    dependencies: pcz_plugin_dep,
    gnu_symbol_visibility: 'hidden',
    pic: true,
  ),
  include_directories: plugin_include,
  dependencies: pcz_plugin_dep,
)
