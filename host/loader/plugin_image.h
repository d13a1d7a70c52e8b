/* A plugin's code in memory, with its tables checked. It knows nothing of other plugins. */
#ifndef PCZ_LOADER_PLUGIN_IMAGE_H
#define PCZ_LOADER_PLUGIN_IMAGE_H

#include "loader/system.h"
#include "loader/zone_index.h"

typedef struct plugin_image {
    pcz_plugin table;
    pcz_plugin_info info;
    loaded_type *types; /* patterns, which belong to no plugin */
    const char *folder; /* with its closing slash; null if it is linked in */
    shared_library library;
} plugin_image;

/* Messages start with the path. */
pcz_status plugin_image_open(pcz_registry *registry, const char *path, plugin_image **out);
pcz_status plugin_image_adopt(pcz_registry *registry, pcz_plugin_entry_fn entry,
                              plugin_image **out);

/* Null is ignored. */
void plugin_image_close(const pcz_allocator *allocator, plugin_image *image);

/* Its path, or its id if it was linked in. */
const char *plugin_image_label(const plugin_image *image);

#endif
