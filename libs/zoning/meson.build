pcz_zoning_lib = library('pcz-zoning',
  files(
    'borders.c', 'claims.c', 'doorways.c', 'finder.c', 'holes.c', 'kept.c', 'leaks.c', 'listing.c', 'metre.c', 'min_cut.c',
    'openings.c', 'outlines.c', 'piece.c', 'pockets.c', 'portals.c', 'prune.c', 'rooms.c', 'sight_lines.c',
    'spaces.c', 'tree.c', 'triangles.c', 'undrawn.c', 'volumes.c', 'walls.c', 'zoning.c',
  ),
  c_args: '-DPCZ_BUILDING',
  dependencies: [geom_dep, pcz_dep],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
  install_rpath: '$ORIGIN',
)
pcz_zoning_dep = declare_dependency(link_with: pcz_zoning_lib, dependencies: pcz_dep)

meson.override_dependency('pcz-zoning', pcz_zoning_dep)
pkgconfig.generate(
  name: 'pcz-zoning',
  description: 'Finds pcz zones and portals among bare triangles',
  libraries: ['-L${libdir}', '-lpcz-zoning'],
  requires: 'pcz',
)
