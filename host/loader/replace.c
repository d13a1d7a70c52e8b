/* Unloading and reloading. Both build the next list of plugins beside the present one, and have
 * every world build its next indexes beside its present ones, before anything is switched. */
#include "base/message.h"
#include "loader/registry.h"

#include <string.h>

typedef struct plugin_change {
    type_change map;             /* first */
    plugin_list next;            /* shares the bindings that do not change */
    const loaded_type *fallback; /* for the types that `next` lacks */
} plugin_change;

static const loaded_type *successor(const type_change *map, const loaded_type *type) {
    const plugin_change *change = (const plugin_change *)map;
    const loaded_type *namesake = plugin_list_find_type(&change->next, type->info.name);
    return namesake ? namesake : change->fallback;
}

/* Zones that would be left with no type are listed from all worlds. */
static pcz_status prepare_worlds(pcz_registry *registry, const plugin_change *change) {
    TRY(registry_check_no_content(registry));
    pcz_status result = PCZ_OK;
    for (registry_client *world = registry->clients; world; world = world->next) {
        pcz_error error = {""};
        const pcz_status status = world->prepare(world, &change->map, &error);
        if (status == PCZ_ERROR_BUSY && result == PCZ_ERROR_BUSY) {
            message_append(&registry->error, "; in another world: %s", error.message);
        } else if (status == PCZ_ERROR_BUSY) {
            result = FAIL(&registry->error, status, "these zones would lose their type: %s",
                          error.message);
        } else if (status != PCZ_OK) {
            return FAIL(&registry->error, status, "%s", error.message);
        }
    }
    return result;
}

/* Goes ahead if `status` and every world allow, then drops the bindings that lost. */
static pcz_status finish_change(pcz_registry *registry, plugin_change *change, pcz_status status) {
    if (status == PCZ_OK) {
        status = prepare_worlds(registry, change);
    }
    for (registry_client *world = registry->clients; world; world = world->next) {
        world->finish(world, status == PCZ_OK);
    }
    plugin_list dropped = change->next;
    if (status == PCZ_OK) {
        dropped = registry->plugins;
        registry->plugins = change->next;
    }
    for (uint32_t i = 0; i < dropped.count; i++) {
        if (!plugin_list_has(&registry->plugins, dropped.items[i])) {
            loaded_plugin_unbind(&registry->allocator, dropped.items[i]);
        }
    }
    array_release(&registry->allocator, &dropped);
    return status;
}

static pcz_status find_plugin(pcz_registry *registry, const char *id, loaded_plugin **out) {
    if (!registry || !id) {
        return FAIL(registry ? &registry->error : NULL, PCZ_ERROR_ARGUMENT, "the id is null");
    }
    *out = plugin_list_find(&registry->plugins, id);
    return *out ? PCZ_OK
                : FAIL(&registry->error, PCZ_ERROR_NOT_FOUND, "no plugin '%s' is loaded", id);
}

static pcz_status require_no_dependants(pcz_registry *registry, const loaded_plugin *plugin) {
    pcz_status status = PCZ_OK;
    for (uint32_t i = 0; i < registry->plugins.count; i++) {
        const loaded_plugin *other = registry->plugins.items[i];
        if (plugin_list_has(&other->needs, plugin)) {
            message_set(&registry->error, "%s%s'%s'",
                        status == PCZ_OK ? "it is needed by" : registry->error.message,
                        status == PCZ_OK ? " " : ", ", other->image->info.id);
            status = PCZ_ERROR_BUSY;
        }
    }
    return status;
}

static pcz_status plan_unload(pcz_registry *registry, const loaded_plugin *plugin,
                              const char *fallback_type, plugin_change *change) {
    TRY(require_no_dependants(registry, plugin));
    if (fallback_type) {
        TRY(registry_find_type(registry, fallback_type, &change->fallback, &registry->error));
        if (change->fallback->plugin == plugin) {
            return FAIL(&registry->error, PCZ_ERROR_ARGUMENT,
                        "the fallback '%s' is one of its own zone types", fallback_type);
        }
    }
    for (uint32_t i = 0; i < registry->plugins.count; i++) {
        loaded_plugin *other = registry->plugins.items[i];
        if (other != plugin && !array_push(&registry->allocator, &change->next, other)) {
            return FAIL_MEMORY(&registry->error);
        }
    }
    return PCZ_OK;
}

pcz_status pcz_registry_unload(pcz_registry *registry, const char *id, const char *fallback_type) {
    loaded_plugin *plugin = NULL;
    TRY(find_plugin(registry, id, &plugin));
    plugin_image *image = plugin->image;
    plugin_change change = {.map = {successor}};
    const pcz_status status =
        finish_change(registry, &change, plan_unload(registry, plugin, fallback_type, &change));
    if (status == PCZ_OK) {
        plugin_image_close(&registry->allocator, image);
    } else {
        message_prepend(&registry->error, "cannot unload '%s': ", id);
    }
    return status;
}

static pcz_status open_again(pcz_registry *registry, const plugin_image *old, plugin_image **out) {
    pcz_error *error = &registry->error;
    if (!old->library.handle) {
        return FAIL(error, PCZ_ERROR_UNSUPPORTED, "it is linked into the program");
    }
    TRY(plugin_image_open(registry, old->info.path, out));
    if ((*out)->library.handle == old->library.handle) {
        return FAIL(error, PCZ_ERROR_UNSUPPORTED,
                    "it runs in place, not from a copy; is PCZ_PLUGIN_IN_PLACE set?");
    }
    if ((*out)->table.id == old->table.id) {
        return FAIL(error, PCZ_ERROR_UNSUPPORTED,
                    "its new code would use its old table, which is a unique symbol; build it with "
                    "-fvisibility=hidden");
    }
    if (strcmp((*out)->info.id, old->info.id) != 0) {
        return FAIL(error, PCZ_ERROR_PLUGIN, "%s now holds the plugin '%s'", old->info.path,
                    (*out)->info.id);
    }
    return PCZ_OK;
}

/* Dependants keep their code, but are bound afresh so that their indexes are built again. */
static pcz_status plan_reload(pcz_registry *registry, const loaded_plugin *plugin,
                              plugin_image **fresh, plugin_list *next) {
    const pcz_allocator *allocator = &registry->allocator;
    TRY(open_again(registry, plugin->image, fresh));
    for (uint32_t i = 0; i < registry->plugins.count; i++) {
        loaded_plugin *other = registry->plugins.items[i];
        if (other == plugin || plugin_list_has(&other->needs, plugin)) {
            plugin_image *image = other == plugin ? *fresh : other->image;
            TRY(plugin_list_bind(allocator, next, image, &registry->error));
        } else {
            TRY(plugin_list_check_names(next, other->image, &registry->error));
            if (!array_push(allocator, next, other)) {
                return FAIL_MEMORY(&registry->error);
            }
        }
    }
    return PCZ_OK;
}

pcz_status pcz_registry_reload(pcz_registry *registry, const char *id) {
    loaded_plugin *plugin = NULL;
    TRY(find_plugin(registry, id, &plugin));
    plugin_image *old = plugin->image;
    plugin_image *fresh = NULL;
    plugin_change change = {.map = {successor}};
    const pcz_status status =
        finish_change(registry, &change, plan_reload(registry, plugin, &fresh, &change.next));
    if (status != PCZ_OK) {
        message_prepend(&registry->error, "cannot reload '%s': ", id);
    }
    plugin_image_close(&registry->allocator, status == PCZ_OK ? old : fresh);
    return status;
}
