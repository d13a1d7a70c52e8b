example_programs += executable('game', 'level.c', 'main.c', dependencies: pcz_dep)
