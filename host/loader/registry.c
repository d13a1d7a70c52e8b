#include "loader/registry.h"

#include "base/message.h"

pcz_status pcz_registry_create(const pcz_registry_desc *desc, pcz_registry **out) {
    const pcz_registry_desc defaults = {0};
    desc = desc ? desc : &defaults;
    if (!out || !memory_allocator_is_whole(&desc->allocator) || !RESERVED_IS_ZERO(desc)) {
        return PCZ_ERROR_ARGUMENT;
    }
    const pcz_allocator allocator = memory_allocator_or_default(&desc->allocator);
    pcz_registry *registry = memory_allocate(&allocator, sizeof *registry);
    if (!registry) {
        return PCZ_ERROR_MEMORY;
    }
    *registry = (pcz_registry){.allocator = allocator, .log = desc->log};
    *out = registry;
    return PCZ_OK;
}

void registry_count_content(pcz_registry *registry, int change) {
    atomic_fetch_add(&registry->content_count, change);
}

pcz_status registry_check_no_content(pcz_registry *registry) {
    return atomic_load(&registry->content_count) == 0
               ? PCZ_OK
               : FAIL(&registry->error, PCZ_ERROR_BUSY,
                      "zone content is waiting to be attached or destroyed");
}

pcz_status pcz_registry_destroy(pcz_registry *registry) {
    if (!registry) {
        return PCZ_OK;
    }
    if (registry->clients) {
        return FAIL(&registry->error, PCZ_ERROR_BUSY, "destroy the registry's worlds first");
    }
    TRY(registry_check_no_content(registry));
    const pcz_allocator allocator = registry->allocator;
    while (registry->plugins.count) {
        loaded_plugin_destroy(&allocator, registry->plugins.items[--registry->plugins.count]);
    }
    array_release(&allocator, &registry->plugins);
    memory_release(&allocator, registry, sizeof *registry);
    return PCZ_OK;
}

const char *pcz_registry_error(const pcz_registry *registry) {
    return registry ? registry->error.message : "the registry is null";
}

const pcz_plugin_info *pcz_registry_plugin(const pcz_registry *registry, uint32_t index) {
    return registry && index < registry->plugins.count
               ? &registry->plugins.items[index]->image->info
               : NULL;
}

const pcz_type_info *pcz_registry_type(const pcz_registry *registry, const char *name) {
    const loaded_type *type =
        registry && name ? plugin_list_find_type(&registry->plugins, name) : NULL;
    /* The image's copy, which outlasts a reload of the plugin's needs. */
    return type ? type->plugin->image->info.types[type - type->plugin->types] : NULL;
}

uint16_t registry_attach(pcz_registry *registry, registry_client *client) {
    client->previous = NULL;
    client->next = registry->clients;
    if (client->next) {
        client->next->previous = client;
    }
    registry->clients = client;
    registry->last_tag = (uint16_t)(registry->last_tag % UINT16_MAX + 1);
    return registry->last_tag;
}

void registry_detach(pcz_registry *registry, registry_client *client) {
    *(client->previous ? &client->previous->next : &registry->clients) = client->next;
    if (client->next) {
        client->next->previous = client->previous;
    }
}

pcz_status registry_find_type(const pcz_registry *registry, const char *name,
                              const loaded_type **out, pcz_error *error) {
    const loaded_type *type = plugin_list_find_type(&registry->plugins, name);
    if (type) {
        *out = type;
        return PCZ_OK;
    }
    message_set(error, "unknown zone type '%.256s'", name);
    uint32_t listed = 0;
    for (uint32_t i = 0; i < registry->plugins.count; i++) {
        const pcz_plugin_info *info = &registry->plugins.items[i]->image->info;
        for (uint32_t j = 0; j < info->type_count; j++) {
            message_append(error, "%s%s", listed++ ? ", " : "; the loaded types are ",
                           info->types[j]->name);
        }
    }
    if (!listed) {
        message_append(error, "; no zone type is loaded, so load a plugin such as zone_default");
    }
    return PCZ_ERROR_NOT_FOUND;
}

const pcz_allocator *registry_allocator(const pcz_registry *registry) {
    return &registry->allocator;
}

const pcz_log *registry_log(const pcz_registry *registry) {
    return &registry->log;
}

pcz_error *registry_error(pcz_registry *registry) {
    return &registry->error;
}
