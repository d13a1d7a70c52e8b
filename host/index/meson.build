core_sources += files(
  'batches.c',
  'items.c',
  'search.c',
  'slot_order.c',
)
