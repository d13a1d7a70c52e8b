check_sources += files(
  'check_objects.c', 'check_overlaps.c', 'check_portals.c', 'check_reach.c', 'check_sizes.c',
  'faults.c', 'plan.c', 'plan_labels.c', 'plan_shapes.c', 'plan_surfaces.c',
  'section.c', 'storeys.c', 'inventory.c',
  'leaks.c', 'svg.c', 'why.c', 'words.c',
)
check_deps += pcz_io_dep
