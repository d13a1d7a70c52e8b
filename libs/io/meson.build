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

# A build without one of these refuses only the files that need it.
draco_dep = dependency('draco', include_type: 'system', required: get_option('draco'))
if draco_dep.found() and not add_languages('cpp', native: false, required: get_option('draco'))
  draco_dep = dependency('', required: false)
endif
meshopt_dep = cc.find_library('meshoptimizer', has_headers: 'meshoptimizer.h',
  required: get_option('meshopt'))
webp_dep = dependency('libwebp', include_type: 'system', required: get_option('webp'))
io_codec_args = []
foreach name, dep : {'DRACO': draco_dep, 'MESHOPT': meshopt_dep, 'WEBP': webp_dep}
  io_codec_args += '-DHAS_@0@=@1@'.format(name, dep.found().to_int())
endforeach

# Each folder may include those before it; idtech, gltf and rooms know nothing of each other.
io_sources = files(
  'support/arena.c', 'support/base64.c', 'support/file.c', 'support/json_text.c', 'support/text.c',
  'support/uri.c',

  'model/assets.c', 'model/document.c', 'model/document_poses.c', 'model/heightmap.c',
  'model/image.c', 'model/mesh.c', 'model/mesh_cut.c', 'model/png_file.c', 'model/pose.c',
  'model/raw_heights.c', 'model/turn.c', 'model/zone_options.c', 'model/zone_settings.c',

  'idtech/area_bounds.c', 'idtech/entity_doors.c', 'idtech/entity_keys.c', 'idtech/entity_lights.c',
  'idtech/idtech.c', 'idtech/map.c', 'idtech/proc.c', 'idtech/tokens.c',

  'gltf/accessors.c', 'gltf/container.c', 'gltf/fields.c', 'gltf/read.c', 'gltf/read_animations.c',
  'gltf/read_compressed.c', 'gltf/read_extensions.c', 'gltf/read_fixtures.c', 'gltf/read_images.c',
  'gltf/read_materials.c', 'gltf/read_meshes.c', 'gltf/read_nodes.c', 'gltf/read_poses.c',
  'gltf/read_skins.c', 'gltf/read_spares.c', 'gltf/read_state.c', 'gltf/values.c',
  'gltf/vocabulary.c', 'gltf/write.c', 'gltf/write_accessors.c', 'gltf/write_animations.c',
  'gltf/write_materials.c', 'gltf/write_meshes.c', 'gltf/write_sources.c', 'gltf/write_state.c',

  'rooms/ground.c', 'rooms/homes.c', 'rooms/hull.c', 'rooms/links.c', 'rooms/names.c',
  'rooms/outline.c', 'rooms/portals.c', 'rooms/properties.c', 'rooms/rooms.c', 'rooms/strays.c',
  'rooms/footprint.c', 'rooms/misspelt.c', 'rooms/outer_walls.c', 'rooms/volumes.c',

  'level/animate.c', 'level/blockers.c',
  'level/build.c', 'level/cameras.c', 'level/capture.c', 'level/doors.c',
  'level/edit.c', 'level/files.c', 'level/level.c', 'level/place.c', 'level/poses.c',
  'level/records.c', 'level/refine.c', 'level/replicate.c', 'level/unload.c', 'level/visibility.c',
  'level/zones_only.c',
)
if draco_dep.found()
  io_sources += files('codecs/draco.cpp')
endif

subdir('zoning')

pcz_io_lib = library('pcz-io', io_sources,
  c_args: ['-DPCZ_BUILDING', io_codec_args],
  cpp_args: '-DPCZ_BUILDING',
  dependencies: [geom_dep, pcz_kit_dep, pcz_zoning_dep, io_deps, draco_dep, meshopt_dep, webp_dep],
  gnu_symbol_visibility: 'inlineshidden',
  link_args: cc.get_supported_link_arguments(
    '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map'),
  link_depends: 'exports.map',
  version: meson.project_version(),
  install: true,
  install_rpath: '$ORIGIN',
)
pcz_io_dep = declare_dependency(link_with: pcz_io_lib, dependencies: [pcz_kit_dep, pcz_zoning_dep])

meson.override_dependency('pcz-io', pcz_io_dep)
io_private_libs = []
io_private_packages = []
if get_option('default_library') != 'shared'
  io_private_libs = [meshopt_dep, draco_dep.found() ? ['-ldraco', '-lstdc++'] : []]
  io_private_packages = ['jansson', 'spng', 'libjpeg'] + (webp_dep.found() ? ['libwebp'] : [])
endif
pkgconfig.generate(
  name: 'pcz-io',
  description: 'Loads and saves pcz levels: glTF and id Tech 4',
  libraries: ['-L${libdir}', '-lpcz-io'],
  libraries_private: io_private_libs,
  requires: ['pcz', 'pcz-kit', 'pcz-zoning'],
  requires_private: io_private_packages,
)
