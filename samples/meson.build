# What town/make.py runs to put the town together.
sample_tools = []
if is_variable('pcz_io_dep') and pcz_io_dep.found()
  sample_tools += executable('place', 'place.c', dependencies: pcz_io_dep)
endif
