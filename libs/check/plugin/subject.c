#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for realpath
#include "check/plugin/subject.h"

#include "base/message.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static pcz_status load_in_order(const pcz_plugin_check_desc *desc, pcz_registry *registry) {
    for (uint32_t i = 0; i < desc->other_count; i++) {
        TRY(pcz_registry_load(registry, desc->other_paths[i]));
    }
    return pcz_registry_load(registry, desc->path);
}

/* The plugin goes first, and so replaces any other with its id. */
static pcz_status load_with_defaults(const pcz_plugin_check_desc *desc, pcz_registry *registry) {
    const char **paths = calloc(desc->other_count + 1, sizeof *paths);
    if (!paths) {
        return PCZ_ERROR_MEMORY;
    }
    paths[0] = desc->path;
    for (uint32_t i = 0; i < desc->other_count; i++) {
        paths[i + 1] = desc->other_paths[i];
    }
    const pcz_status status = pcz_registry_load_defaults(registry, paths, desc->other_count + 1);
    free(paths);
    return status;
}

static pcz_status open_entry(const char *path, pcz_plugin_entry_fn *out, pcz_error *error) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *symbol = library ? dlsym(library, "pcz_plugin_entry") : NULL;
    if (!symbol) {
        return FAIL(error, PCZ_ERROR_PLUGIN, "%s", dlerror());
    }
    memcpy(out, &symbol, sizeof *out);
    return PCZ_OK;
}

static pcz_status forward_create(const pcz_zone_type *table, const pcz_host *host,
                                 const pcz_index_desc *desc, pcz_index **out) {
    const pcz_zone_type *origin = ((const subject_type *)table)->origin;
    return origin->create(origin, host, desc, out);
}

static const void *forward_extension(const pcz_zone_type *table, const char *id) {
    const pcz_zone_type *origin = ((const subject_type *)table)->origin;
    return origin->extension(origin, id);
}

static pcz_status add_types(const pcz_plugin *plugin, type_list *list, pcz_error *error) {
    const pcz_allocator allocator = memory_allocator_or_default(NULL);
    for (uint32_t i = 0; i < plugin->type_count; i++) {
        subject_type type = {.origin = plugin->types[i]};
        const size_t size = type.origin->struct_size;
        memcpy(&type.table, type.origin, size < sizeof type.table ? size : sizeof type.table);
        type.table.struct_size = sizeof type.table;
        type.table.create = forward_create;
        type.table.extension = type.table.extension ? forward_extension : NULL;
        if (!array_push(&allocator, list, type)) {
            return FAIL_MEMORY(error);
        }
    }
    return PCZ_OK;
}

static pcz_status add_folder(subject *s, const pcz_plugin_info *info, pcz_error *error) {
    const pcz_allocator allocator = memory_allocator_or_default(NULL);
    const plugin_folder folder = {info->id, memory_copy_text(&allocator, info->path)};
    if (!folder.path || !array_push(&allocator, &s->folders, folder)) {
        return FAIL_MEMORY(error);
    }
    strrchr(folder.path, '/')[1] = '\0';
    return PCZ_OK;
}

const char *subject_folder(const subject *s, const char *id) {
    for (uint32_t i = 0; i < s->folders.count; i++) {
        if (strcmp(s->folders.items[i].id, id) == 0) {
            return s->folders.items[i].path;
        }
    }
    return NULL;
}

static pcz_status add_needs(subject *s, const pcz_plugin *plugin, pcz_error *error) {
    const pcz_plugin_info *info = NULL;
    for (uint32_t place = 0; (info = pcz_registry_plugin(s->registry, place)); place++) {
        TRY(strcmp(plugin->id, info->id) == 0 ? add_folder(s, info, error) : PCZ_OK);
        for (uint32_t i = 0; i < plugin->need_count; i++) {
            if (strcmp(plugin->needs[i].id, info->id) == 0) {
                pcz_plugin_entry_fn entry = NULL;
                TRY(open_entry(info->path, &entry, error));
                TRY(add_types(entry(PCZ_ABI), &s->needed, error));
                TRY(add_needs(s, entry(PCZ_ABI), error));
            }
        }
    }
    return PCZ_OK;
}

pcz_status subject_open(const pcz_plugin_check_desc *desc, subject *out, pcz_error *error) {
    if (pcz_registry_create(NULL, &out->registry) != PCZ_OK) {
        return FAIL_MEMORY(error);
    }
    const pcz_status status = desc->flags & PCZ_PLUGIN_CHECK_NO_DEFAULTS
                                  ? load_in_order(desc, out->registry)
                                  : load_with_defaults(desc, out->registry);
    if (status != PCZ_OK) {
        return FAIL(error, status, "%s", pcz_registry_error(out->registry));
    }
    /* In full, or dlopen would search for a bare name. */
    out->path = realpath(desc->path, NULL);
    if (!out->path) {
        return FAIL(error, PCZ_ERROR_IO, "%s has gone", desc->path);
    }
    TRY(open_entry(out->path, &out->entry, error));
    const pcz_plugin *plugin = out->entry(PCZ_ABI);
    TRY(add_types(plugin, &out->own, error));
    return add_needs(out, plugin, error);
}

const void *subject_extension(const subject_type *type, const char *id) {
    return type->table.extension ? type->table.extension(&type->table, id) : NULL;
}
