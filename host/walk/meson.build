core_sources += files(
  'anti_portals.c',
  'beams.c',
  'bevels.c',
  'camera.c',
  'cone.c',
  'gates.c',
  'lens.c',
  'merge.c',
  'ranking.c',
  'start.c',
  'walk.c',
  'warps.c',
)
