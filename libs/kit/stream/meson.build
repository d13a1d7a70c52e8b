kit_sources += files('ranges.c', 'streamer.c', 'worker.c')
kit_deps += dependency('threads')
