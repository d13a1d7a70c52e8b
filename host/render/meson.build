pcz_render_dep = dependency('', required: false)

render_wanted = get_option('renderer').require(pcz_io_dep.found(),
  error_message: 'the renderer draws levels, so it needs the loaders')
render_deps = [
  dependency('epoxy', include_type: 'system', required: render_wanted),
  dependency('spng', include_type: 'system', required: render_wanted),
]
if not render_deps[0].found() or not render_deps[1].found()
  subdir_done()
endif
if not cc.has_header('epoxy/egl.h', dependencies: render_deps, required: render_wanted)
  subdir_done()
endif

shader_sources = custom_target('shaders',
  input: files(
    'shaders/common.glsl', 'shaders/cut_out.frag', 'shaders/depth.frag',
    'shaders/overlay.frag', 'shaders/overlay.vert',
    'shaders/sky.frag', 'shaders/sky.vert',
    'shaders/surface.frag', 'shaders/surface.vert',
    'shaders/text.frag', 'shaders/text.vert',
  ),
  output: 'shaders.c',
  command: [find_program('embed.py'), '@OUTPUT@', '@INPUT@'],
)

pcz_render_lib = library('pcz-render',
  files(
    'casters.c', 'chunks.c', 'depth_target.c', 'drawables.c', 'fog.c', 'font.c', 'lamp_shadows.c',
    'lens.c', 'lighting.c', 'look.c', 'objects.c', 'offscreen.c', 'overlay.c', 'pen.c', 'picture.c',
    'png.c', 'program.c', 'renderer.c', 'shapes.c', 'sky.c', 'sun_shadows.c', 'text.c', 'uploads.c',
    'views.c', 'zone_light.c',
  ),
  shader_sources,
  # A caller's allocator need not align a matrix for AVX.
  c_args: ['-DPCZ_BUILDING', '-DCGLM_ALL_UNALIGNED'],
  dependencies: [geom_dep, dependency('dl'), pcz_dep, pcz_io_dep] + render_deps,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
  install_rpath: '$ORIGIN',
)
pcz_render_dep = declare_dependency(link_with: pcz_render_lib, dependencies: [pcz_dep, pcz_io_dep])

pkgconfig.generate(
  name: 'pcz-render',
  description: 'Draws pcz levels with OpenGL, with or without a window',
  libraries: ['-L${libdir}', '-lpcz-render'],
  libraries_private: dependency('dl'),
  requires: ['pcz-io'],
  requires_private: get_option('default_library') == 'shared' ? [] : ['epoxy', 'spng'],
)
meson.override_dependency('pcz-render', pcz_render_dep)
