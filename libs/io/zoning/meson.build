io_sources += files('chunks.c', 'homes.c', 'leaves.c', 'refit.c', 'scenery.c')
