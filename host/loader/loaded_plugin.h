/* A plugin's image, bound to the plugins that it needs. A binding never changes: views read it
 * while other plugins load, and a reload makes new ones beside the old. */
#ifndef PCZ_LOADER_LOADED_PLUGIN_H
#define PCZ_LOADER_LOADED_PLUGIN_H

#include "base/array.h"
#include "loader/plugin_image.h"

/* In load order, so each comes after its needs. */
typedef ARRAY(struct loaded_plugin *) plugin_list;

typedef struct loaded_plugin {
    plugin_image *image; /* borrowed */
    plugin_list needs;   /* the indirect ones too */
    loaded_type types[];
} loaded_plugin;

/* Binds an image to its needs in `list`, and appends it. On failure the list is as it was. */
pcz_status plugin_list_bind(const pcz_allocator *allocator, plugin_list *list, plugin_image *image,
                            pcz_error *error);

/* PCZ_ERROR_DUPLICATE if the list has its id, or the name of one of its types. */
pcz_status plugin_list_check_names(const plugin_list *list, const plugin_image *image,
                                   pcz_error *error);

/* Null if it is absent. */
loaded_plugin *plugin_list_find(const plugin_list *list, const char *id);
const loaded_type *plugin_list_find_type(const plugin_list *list, const char *name);
bool plugin_list_has(const plugin_list *list, const loaded_plugin *plugin);

/* Leaves the image open. */
void loaded_plugin_unbind(const pcz_allocator *allocator, loaded_plugin *plugin);

/* Closes the image too. */
void loaded_plugin_destroy(const pcz_allocator *allocator, loaded_plugin *plugin);

#endif
