if get_option('cli').disabled()
  subdir_done()
endif

cli_sources = files(
  'arguments.c',
  'command_plugins.c',
  'help.c',
  'json.c',
  'main.c',
  'plugins.c',
  'terminal.c',
)
cli_deps = [base_dep, math_dep, pcz_dep]
cli_args = []

pcz_command = executable('pcz', cli_sources,
  c_args: cli_args,
  dependencies: cli_deps,
  build_by_default: false,
)
