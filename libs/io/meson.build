pcz_io_dep = dependency('', required: false)

io_wanted = get_option('loaders').require(host_machine.system() != 'windows',
  error_message: 'the loaders need POSIX files')
io_deps = []
foreach name : ['jansson', 'spng', 'libjpeg']
  io_deps += dependency(name, include_type: 'system', required: io_wanted)
  if not io_deps[-1].found()
    subdir_done()
  endif
endforeach

# Each folder may include those before it; idtech, gltf and rooms know nothing of each other.
io_sources = files(
  'support/arena.c', 'support/base64.c', 'support/file.c', 'support/text.c',

  'model/assets.c', 'model/document.c', 'model/heightmap.c', 'model/image.c',
  'model/mesh.c', 'model/mesh_cut.c', 'model/png_file.c', 'model/pose.c', 'model/turn.c',

  'idtech/area_bounds.c', 'idtech/idtech.c', 'idtech/map.c', 'idtech/proc.c', 'idtech/tokens.c',

  'gltf/accessors.c', 'gltf/container.c', 'gltf/fields.c', 'gltf/read.c', 'gltf/read_animations.c',
  'gltf/read_fixtures.c', 'gltf/read_materials.c', 'gltf/read_meshes.c', 'gltf/read_nodes.c',
  'gltf/read_state.c', 'gltf/values.c', 'gltf/vocabulary.c', 'gltf/write.c', 'gltf/write_assets.c',
  'gltf/write_state.c',

  'rooms/ground.c', 'rooms/homes.c', 'rooms/hull.c', 'rooms/links.c', 'rooms/names.c',
  'rooms/outline.c', 'rooms/portals.c', 'rooms/properties.c', 'rooms/rooms.c', 'rooms/strays.c',
  'rooms/footprint.c', 'rooms/outer_walls.c', 'rooms/volumes.c',

  'level/animate.c', 'level/build.c', 'level/cameras.c', 'level/capture.c', 'level/doors.c',
  'level/edit.c',
  'level/files.c', 'level/level.c', 'level/place.c', 'level/records.c', 'level/refine.c',
  'level/replicate.c', 'level/zones_only.c',
)

pcz_io_lib = library('pcz-io', io_sources,
  c_args: '-DPCZ_BUILDING',
  dependencies: [geom_dep, pcz_kit_dep] + io_deps,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
  install_rpath: '$ORIGIN',
)
pcz_io_dep = declare_dependency(link_with: pcz_io_lib, dependencies: pcz_kit_dep)

meson.override_dependency('pcz-io', pcz_io_dep)
pkgconfig.generate(
  name: 'pcz-io',
  description: 'Loads and saves pcz levels: glTF and id Tech 4',
  libraries: ['-L${libdir}', '-lpcz-io'],
  requires: ['pcz', 'pcz-kit'],
  requires_private: get_option('default_library') == 'shared' ? [] : ['jansson', 'spng', 'libjpeg'],
)
