executable('city', 'city.c', 'main.c',
  dependencies: [pcz_dep, replay_dep],
  link_depends: plugin_modules,
)
