example_programs += executable('flyover', 'main.c', 'tiles.c', dependencies: [pcz_kit_dep, math_dep])
