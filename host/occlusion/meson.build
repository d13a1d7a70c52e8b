core_sources += files(
  'blockers.c',
  'brush.c',
  'chunk_cache.c',
  'clip.c',
  'clusters.c',
  'depths.c',
  'faces.c',
  'fill.c',
  'kernels.c',
  'mesh.c',
  'painter.c',
  'seams.c',
  'simd/scalar.c',
)
if host_machine.cpu_family() == 'x86_64'
  core_sources += files('simd/avx2.c', 'simd/sse2.c')
elif host_machine.cpu_family() == 'aarch64'
  core_sources += files('simd/neon.c')
endif
