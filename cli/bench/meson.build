# The reader and the clocks, which the peers' drivers in bench/ use too.
replay_lib = static_library('pcz-replay',
  files('fields.c', 'measure.c', 'replay.c', 'workload.c', 'workload_read.c'),
  dependencies: [base_dep, cglm_dep, math_dep],
  build_by_default: false,
)
replay_dep = declare_dependency(link_with: replay_lib, dependencies: [base_dep, cglm_dep, math_dep])

bench_sources = files('command_bench.c', 'job_threads.c',
  'driver.c', 'searches.c', 'stage.c', 'throughput.c')
bench_deps = [replay_dep, dependency('threads')]
