# The reader and the clocks, which the peers' drivers in bench/ use too.
replay_lib = static_library('pcz-replay',
  files('fields.c', 'measure.c', 'replay.c', 'workload.c', 'workload_read.c'),
  dependencies: [base_dep, cglm_dep, math_dep],
)
replay_dep = declare_dependency(link_with: replay_lib, dependencies: [base_dep, cglm_dep, math_dep])

cli_sources += files('command_bench.c', 'driver.c', 'stage.c', 'throughput.c')
cli_deps += [replay_dep, dependency('threads')]
