#include "loader/loaded_plugin.h"

#include "base/message.h"

#include <string.h>

loaded_plugin *plugin_list_find(const plugin_list *list, const char *id) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i]->image->info.id, id) == 0) {
            return list->items[i];
        }
    }
    return NULL;
}

const loaded_type *plugin_list_find_type(const plugin_list *list, const char *name) {
    for (uint32_t i = 0; i < list->count; i++) {
        const loaded_plugin *plugin = list->items[i];
        for (uint32_t j = 0; j < plugin->image->info.type_count; j++) {
            if (strcmp(plugin->types[j].info.name, name) == 0) {
                return &plugin->types[j];
            }
        }
    }
    return NULL;
}

bool plugin_list_has(const plugin_list *list, const loaded_plugin *plugin) {
    return plugin_list_find(list, plugin->image->info.id) == plugin;
}

pcz_status plugin_list_check_names(const plugin_list *list, const plugin_image *image,
                                   pcz_error *error) {
    const pcz_plugin_info *info = &image->info;
    const loaded_plugin *namesake = plugin_list_find(list, info->id);
    if (namesake) {
        const char *path = namesake->image->info.path;
        return FAIL(error, PCZ_ERROR_DUPLICATE, "a plugin with the id '%s' is loaded already (%s)",
                    info->id, path[0] ? path : "linked in");
    }
    for (uint32_t i = 0; i < info->type_count; i++) {
        const loaded_type *taken = plugin_list_find_type(list, info->types[i]->name);
        if (taken) {
            return FAIL(error, PCZ_ERROR_DUPLICATE, "both '%s' and '%s' have a zone type '%s'",
                        taken->plugin->image->info.id, info->id, taken->info.name);
        }
    }
    return PCZ_OK;
}

static bool add_once(const pcz_allocator *allocator, plugin_list *list, loaded_plugin *plugin) {
    return plugin_list_has(list, plugin) || array_push(allocator, list, plugin);
}

static pcz_status bind_need(const pcz_allocator *allocator, const plugin_list *list,
                            const pcz_need *need, loaded_plugin *plugin, pcz_error *error) {
    const char *id = plugin->image->info.id;
    loaded_plugin *needed = plugin_list_find(list, need->id);
    if (!needed) {
        return FAIL(error, PCZ_ERROR_PLUGIN, "'%s' needs the plugin '%s': load '%s' first", id,
                    need->id, need->id);
    }
    if (needed->image->info.version < need->min_version) {
        return FAIL(error, PCZ_ERROR_PLUGIN, "'%s' needs version %u or later of '%s', not %u", id,
                    need->min_version, need->id, needed->image->info.version);
    }
    bool added = add_once(allocator, &plugin->needs, needed);
    for (uint32_t i = 0; added && i < needed->needs.count; i++) {
        added = add_once(allocator, &plugin->needs, needed->needs.items[i]);
    }
    return added ? PCZ_OK : FAIL_MEMORY(error);
}

static size_t binding_size(const plugin_image *image) {
    return sizeof(loaded_plugin) + image->info.type_count * sizeof(loaded_type);
}

static pcz_status bind_image(const pcz_allocator *allocator, plugin_list *list, plugin_image *image,
                             pcz_error *error) {
    TRY(plugin_list_check_names(list, image, error));
    loaded_plugin *plugin = array_reserve(allocator, list, 1)
                                ? memory_allocate_zeroed(allocator, binding_size(image))
                                : NULL;
    if (!plugin) {
        return FAIL_MEMORY(error);
    }
    plugin->image = image;
    for (uint32_t i = 0; i < image->info.type_count; i++) {
        plugin->types[i] = image->types[i];
        plugin->types[i].plugin = plugin;
    }
    for (uint32_t i = 0; i < image->table.need_count; i++) {
        const pcz_status status = bind_need(allocator, list, &image->table.needs[i], plugin, error);
        if (status != PCZ_OK) {
            loaded_plugin_unbind(allocator, plugin);
            return status;
        }
    }
    array_put(list, plugin);
    return PCZ_OK;
}

pcz_status plugin_list_bind(const pcz_allocator *allocator, plugin_list *list, plugin_image *image,
                            pcz_error *error) {
    const pcz_status status = bind_image(allocator, list, image, error);
    if (status != PCZ_OK) {
        message_prepend(error, "%.512s: ", plugin_image_label(image));
    }
    return status;
}

void loaded_plugin_unbind(const pcz_allocator *allocator, loaded_plugin *plugin) {
    array_release(allocator, &plugin->needs);
    memory_release(allocator, plugin, binding_size(plugin->image));
}

void loaded_plugin_destroy(const pcz_allocator *allocator, loaded_plugin *plugin) {
    plugin_image *image = plugin->image;
    loaded_plugin_unbind(allocator, plugin);
    plugin_image_close(allocator, image);
}
