#include "loader/tables.h"

#include "base/extension.h"
#include "base/message.h"

#include <string.h>

/* The sizes below which a table lacks something that every ABI 1 plugin must have. */
#define LEAST_PLUGIN_SIZE (offsetof(pcz_plugin, types) + sizeof(void *))
#define LEAST_TYPE_SIZE offsetof(pcz_zone_type, cast)

#define REFUSE(error, ...) FAIL(error, PCZ_ERROR_PLUGIN, __VA_ARGS__)

static bool is_name(const char *text) {
    return text && text[0] && strlen(text) <= PCZ_MAX_NAME;
}

static bool is_id(const char *text) {
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
    return is_name(text) && text[strspn(text, allowed)] == '\0';
}

/* Fields that the source lacks become zero, and those that this host does not know are left. */
static pcz_status copy_table(void *out, uint32_t size, const void *source, size_t least_size,
                             const char *what, pcz_error *error) {
    uint32_t source_size = 0;
    memcpy(&source_size, source, sizeof source_size);
    if (source_size < least_size || source_size % sizeof(void *) != 0) {
        return REFUSE(error, "its %s has a struct_size of %u; set it to sizeof(%s), which is %u",
                      what, source_size, what, size);
    }
    memset(out, 0, size);
    memcpy(out, source, source_size < size ? source_size : size);
    memcpy(out, &size, sizeof size);
    return PCZ_OK;
}

static pcz_status check_list(const void *items, uint32_t count, const char *what,
                             pcz_error *error) {
    if (count > MAX_TABLE_ENTRIES) {
        return REFUSE(error, "it declares %u %s; the limit is %d", count, what, MAX_TABLE_ENTRIES);
    }
    if (count && !items) {
        return REFUSE(error, "it declares %u %s, but their array is null", count, what);
    }
    return PCZ_OK;
}

pcz_status tables_read_plugin(pcz_plugin_entry_fn entry, pcz_plugin *out, pcz_error *error) {
    const pcz_plugin *origin = entry(PCZ_ABI);
    if (!origin) {
        return REFUSE(error, "it declines this host, whose plugin ABI is %u.%u", PCZ_ABI_MAJOR,
                      PCZ_ABI_MINOR);
    }
    if (origin->abi >> 16 != PCZ_ABI_MAJOR) {
        return REFUSE(error,
                      "it is for plugin ABI %u.%u, and this host's is %u.%u; build it again "
                      "with this host's <pcz/plugin.h>",
                      origin->abi >> 16, origin->abi & 0xFFFFu, PCZ_ABI_MAJOR, PCZ_ABI_MINOR);
    }
    TRY(copy_table(out, sizeof *out, origin, LEAST_PLUGIN_SIZE, "pcz_plugin", error));
    if (!is_id(out->id)) {
        return REFUSE(error, "its id '%s' must be made of letters, digits, '_', '-' and '.'",
                      out->id ? out->id : "");
    }
    TRY(check_list(out->types, out->type_count, "zone types", error));
    TRY(check_list(out->needs, out->need_count, "needs", error));
    for (uint32_t i = 0; i < out->need_count; i++) {
        if (!is_id(out->needs[i].id) || strcmp(out->needs[i].id, out->id) == 0) {
            return REFUSE(error, "its need %u is not the id of another plugin", i);
        }
    }
    return PCZ_OK;
}

static pcz_status check_options(const pcz_zone_type *table, pcz_error *error) {
    TRY(check_list(table->options, table->option_count, "options", error));
    for (uint32_t i = 0; i < table->option_count; i++) {
        const pcz_option_info *option = &table->options[i];
        if (!is_name(option->name) || option->kind == 0) {
            return REFUSE(error, "its option %u needs a name and a kind", i);
        }
        for (uint32_t j = 0; j < i; j++) {
            if (strcmp(table->options[j].name, option->name) == 0) {
                return REFUSE(error, "it declares the option '%s' twice", option->name);
            }
        }
    }
    return PCZ_OK;
}

static pcz_status check_type(const pcz_zone_type *table, pcz_error *error) {
    const char *missing = !table->create    ? "create"
                          : !table->destroy ? "destroy"
                          : !table->apply   ? "apply"
                          : !table->cull    ? "cull"
                                            : NULL;
    return missing ? REFUSE(error, "it has no `%s` function", missing)
                   : check_options(table, error);
}

/* Null, with a warning, if the table is too short or lacks one of its first `call_count` calls. */
static const void *read_extension(const loaded_type *type, const char *id, size_t size,
                                  size_t call_count, const pcz_log *log) {
    const void *table = type->table.extension ? type->table.extension(type->origin, id) : NULL;
    if (table && !extension_is_whole(table, size, call_count)) {
        message_log(log, PCZ_LOG_WARNING, "zone type '%s': its %s table is incomplete, and unused",
                    type->table.name, id);
        return NULL;
    }
    return table;
}

static void read_extensions(loaded_type *type, const pcz_log *log) {
    type->order = read_extension(type, PCZ_EXT_ORDER, sizeof *type->order, 1, log);
    type->cells = read_extension(type, PCZ_EXT_CELLS, sizeof *type->cells, 1, log);
    type->geometry = read_extension(type, PCZ_EXT_GEOMETRY, sizeof *type->geometry, 4, log);
    type->materials = read_extension(type, PCZ_EXT_MATERIALS, sizeof *type->materials, 2, log);
    type->hits = read_extension(type, PCZ_EXT_HITS, sizeof *type->hits, 1, log);
    type->grids = read_extension(type, PCZ_EXT_GRIDS, sizeof *type->grids, 2, log);
    type->upgrade = read_extension(type, PCZ_EXT_UPGRADE, sizeof *type->upgrade, 1, log);
    type->sieve = read_extension(type, PCZ_EXT_SIEVE, sizeof *type->sieve, 1, log);
}

static const pcz_zone_type *origin_of(const pcz_zone_type *lent) {
    return ((const loaded_type *)((const char *)lent - offsetof(loaded_type, lent)))->origin;
}

static pcz_status lent_create(const pcz_zone_type *lent, const pcz_host *host,
                              const pcz_index_desc *desc, pcz_index **out) {
    return origin_of(lent)->create(origin_of(lent), host, desc, out);
}

static const void *lent_extension(const pcz_zone_type *lent, const char *id) {
    return origin_of(lent)->extension(origin_of(lent), id);
}

pcz_status tables_read_type(const pcz_zone_type *origin, const pcz_log *log, loaded_type *out,
                            pcz_error *error) {
    if (!origin) {
        return REFUSE(error, "one of its zone types is null");
    }
    *out = (loaded_type){.origin = origin};
    pcz_zone_type *table = &out->table;
    TRY(copy_table(table, sizeof *table, origin, LEAST_TYPE_SIZE, "pcz_zone_type", error));
    if (!is_name(table->name)) {
        return REFUSE(error, "each zone type needs a name of 1 to %u bytes", PCZ_MAX_NAME);
    }
    if (check_type(table, error) != PCZ_OK) {
        message_prepend(error, "zone type '%s': ", table->name);
        return PCZ_ERROR_PLUGIN;
    }
    if (origin->struct_size != sizeof *table) {
        message_log(log, PCZ_LOG_INFO,
                    "zone type '%s' has a table of %u bytes and this host one of %u; the fields "
                    "that both know are used",
                    table->name, origin->struct_size, table->struct_size);
    }
    read_extensions(out, log);
    out->info = (pcz_type_info){.name = table->name,
                                .summary = table->summary ? table->summary : "",
                                .options = table->options,
                                .option_count = table->option_count,
                                .makes_surfaces = out->geometry != NULL};
    out->lent = *table;
    out->lent.create = lent_create;
    out->lent.extension = table->extension ? lent_extension : NULL;
    return PCZ_OK;
}
