#include "loader/zone_index.h"

#include "base/message.h"
#include "loader/loaded_plugin.h"
#include "loader/upgrade.h"

#include <pcz/ext/files.h>

enum { MAX_ALIGNMENT = 64 };

static zone_index *index_of(const pcz_host *host) {
    return (zone_index *)host;
}

static void *host_allocate(const pcz_host *host, size_t size, size_t align) {
    zone_index *index = index_of(host);
    if (size == 0 || align == 0 || align > MAX_ALIGNMENT || (align & (align - 1)) != 0) {
        message_log(&index->log, PCZ_LOG_WARNING,
                    "zone type '%s' asked for %zu bytes aligned to %zu, which the ABI forbids",
                    index->type->info.name, size, align);
        return NULL;
    }
    void *block = index->allocator.allocate(index->allocator.user, size, align);
    index->plugin_bytes += block ? size : 0;
    return block;
}

static void host_release(const pcz_host *host, void *block, size_t size, size_t align) {
    zone_index *index = index_of(host);
    if (block) {
        index->allocator.release(index->allocator.user, block, size, align);
        index->plugin_bytes -= size;
    }
}

static void host_log(const pcz_host *host, pcz_log_level level, const char *text) {
    const zone_index *index = index_of(host);
    if (!text) {
        return;
    }
    if (level == PCZ_LOG_ERROR && index->call_error && !index->call_error->message[0]) {
        message_set(index->call_error, "%s", text);
        return;
    }
    const bool known = level >= PCZ_LOG_ERROR && level <= PCZ_LOG_INFO;
    message_log(&index->log, known ? level : PCZ_LOG_INFO, "zone type '%s': %s",
                index->type->info.name, text);
}

static const pcz_zone_type *host_find_type(const pcz_host *host, const char *name) {
    const plugin_list *needs = &index_of(host)->type->plugin->needs;
    const loaded_type *type = name ? plugin_list_find_type(needs, name) : NULL;
    return type ? &type->lent : NULL;
}

static const char *host_folder(const pcz_host *host, const char *id) {
    const loaded_plugin *plugin = index_of(host)->type->plugin;
    if (id && strcmp(id, plugin->image->info.id) != 0) {
        plugin = plugin_list_find(&plugin->needs, id);
    }
    return id && plugin ? plugin->image->folder : NULL;
}

static const void *host_extension(const pcz_host *host, const char *id) {
    static const pcz_ext_files files = {sizeof files, host_folder};
    (void)host;
    return id && strcmp(id, PCZ_EXT_FILES) == 0 ? &files : NULL;
}

/* Any other code would tell the caller something untrue, such as that a handle is stale. */
static pcz_status status_for_caller(pcz_status status) {
    const bool passes = status == PCZ_ERROR_ARGUMENT || status == PCZ_ERROR_MEMORY ||
                        status == PCZ_ERROR_LIMIT || status == PCZ_ERROR_UNSUPPORTED ||
                        status == PCZ_ERROR_FORMAT;
    return passes ? status : PCZ_ERROR_PLUGIN;
}

static void drop_surface(zone_index *index) {
    if (index->surface) {
        index->type->table.destroy(index->surface);
        index->surface = NULL;
    }
}

static void take_state(zone_index *index, pcz_index *state) {
    const pcz_ext_geometry *geometry = index->type->geometry;
    pcz_geometry_box bounds;
    drop_surface(index);
    index->state = state;
    index->surface = geometry && geometry->bounds(state, &bounds) ? state : NULL;
    index->start_count++;
}

void zone_index_listen(zone_index *index, pcz_error *said) {
    said->message[0] = '\0';
    index->call_error = said;
}

pcz_status zone_index_heard(zone_index *index, pcz_status status, const char *call,
                            pcz_error *error) {
    pcz_error *said = index->call_error;
    index->call_error = NULL;
    if (status == PCZ_OK) {
        host_log(&index->host, PCZ_LOG_ERROR, said->message[0] ? said->message : NULL);
        return PCZ_OK;
    }
    if (!said->message[0] && status == PCZ_ERROR_MEMORY) {
        message_set(said, "out of memory");
    } else if (!said->message[0]) {
        message_set(said, "`%s` failed with status %d", call, status);
    }
    return FAIL(error, status_for_caller(status), "zone type '%s': %s", index->type->info.name,
                said->message);
}

pcz_status zone_index_start(zone_index *index, pcz_error *error) {
    const loaded_type *type = index->type;
    const pcz_index_desc desc = {.struct_size = sizeof desc,
                                 .option_count = index->option_count - (index->turns > 0),
                                 .options = index->options};
    pcz_error said;
    pcz_index *state = NULL;
    zone_index_listen(index, &said);
    pcz_status status = type->table.create(type->origin, &index->host, &desc, &state);
    if (status == PCZ_OK && !state) {
        status = FAIL(&said, PCZ_ERROR_PLUGIN, "`create` succeeded but gave no index");
    }
    TRY(zone_index_heard(index, status, "create", error));
    take_state(index, state);
    return PCZ_OK;
}

void zone_index_stop(zone_index *index) {
    if (index->state && index->state != index->surface) {
        index->type->table.destroy(index->state);
    }
    index->state = NULL;
}

pcz_status zone_index_create(const loaded_type *type, const pcz_option *options,
                             uint32_t option_count, const loaded_type *former,
                             const pcz_allocator *allocator, const pcz_log *log, zone_index **out,
                             pcz_error *error) {
    zone_index *index = memory_allocate(allocator, sizeof *index);
    if (!index) {
        return FAIL_MEMORY(error);
    }
    *index = (zone_index){.host = {.struct_size = sizeof(pcz_host),
                                   .abi = PCZ_ABI,
                                   .allocate = host_allocate,
                                   .release = host_release,
                                   .write_log = host_log,
                                   .find_type = host_find_type,
                                   .extension = host_extension},
                          .type = type,
                          .allocator = *allocator,
                          .log = *log};
    pcz_status status = options_take_over(index, options, option_count, former, error);
    if (status == PCZ_OK) {
        status = zone_index_start(index, error);
    } else {
        message_prepend(error, "zone type '%s': ", type->info.name);
    }
    if (status != PCZ_OK) {
        zone_index_destroy(index);
        return status;
    }
    *out = index;
    return PCZ_OK;
}

void zone_index_destroy(zone_index *index) {
    if (index) {
        zone_index_stop(index);
        drop_surface(index);
        const pcz_allocator allocator = index->allocator;
        memory_release(&allocator, index->options, index->options_size);
        memory_release(&allocator, index, sizeof *index);
    }
}
