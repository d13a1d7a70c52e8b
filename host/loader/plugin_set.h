/* Plugins that are gathered from files and folders, and then registered together or not at all. */
#ifndef PCZ_LOADER_PLUGIN_SET_H
#define PCZ_LOADER_PLUGIN_SET_H

#include "loader/registry.h"

typedef struct plugin_set {
    pcz_registry *registry;
    ARRAY(plugin_image *) images;
} plugin_set;

/* These pass over a plugin whose id is in the set or the registry already. */
pcz_status plugin_set_add_file(plugin_set *set, const char *path);
pcz_status plugin_set_add_folder(plugin_set *set, const char *folder);

/* Registers the set if `gathered` is PCZ_OK, and empties it in any case. */
pcz_status plugin_set_finish(plugin_set *set, pcz_status gathered);

#endif
