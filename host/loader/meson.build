loader_sources = files()
loader_args = []
loader_deps = []
