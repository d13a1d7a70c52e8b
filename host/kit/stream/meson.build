kit_sources += files('streamer.c', 'worker.c')
kit_deps += dependency('threads')
