kit_sources += files('selection.c', 'subtree.c', 'tree.c')
