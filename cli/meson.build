subdir('bench')

cli_wanted = get_option('cli').require(pcz_io_dep.found(),
  error_message: 'the command opens levels, so it needs the loaders')
if cli_wanted.disabled()
  subdir_done()
endif

cli_sources = files(
  'arguments.c',
  'camera.c',
  'camera_file.c',
  'census.c',
  'command_check.c',
  'command_convert.c',
  'command_cull.c',
  'command_find_zones.c',
  'command_info.c',
  'command_locate.c',
  'command_map.c',
  'command_measure.c',
  'command_move.c',
  'command_path.c',
  'command_plugin_check.c',
  'command_plugins.c',
  'command_ray.c',
  'command_why.c',
  'help.c',
  'main.c',
  'plugins.c',
  'progress.c',
  'report.c',
  'session.c',
  'sight.c',
  'terminal.c',
)
cli_deps = [dependency('jansson', include_type: 'system'), geom_dep, pcz_dep, pcz_check_dep, pcz_io_dep]
cli_args = []

if pcz_render_dep.found()
  cli_sources += files('command_render.c', 'drawing.c')
  cli_deps += pcz_render_dep
  cli_args += '-DPCZ_HAS_RENDERER'
endif

sdl_dep = dependency('sdl2', include_type: 'system', required: get_option('viewer').require(
  pcz_render_dep.found(), error_message: 'the viewer needs the renderer'))
if sdl_dep.found()
  cli_sources += files('view/command_view.c', 'view/keys.c', 'view/picture.c', 'view/walker.c',
    'view/watch.c')
  cli_deps += sdl_dep
  cli_args += '-DPCZ_HAS_VIEWER'
endif

cli_sources += bench_sources
cli_deps += bench_deps

pcz_command = executable('pcz', cli_sources,
  c_args: cli_args,
  dependencies: cli_deps,
  install: true,
  install_rpath: '$ORIGIN' / bindir_to_prefix / get_option('libdir'),
)

if not meson.is_cross_build()
  custom_target('man page',
    output: 'pcz.1',
    command: [find_program('python3'), files('write_man_page.py'), pcz_command, '@OUTPUT@'],
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endif
