#include "check/plugin/strict_host.h"

#include <pcz/ext/files.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LATER_MINOR_VERSIONS = 7 };

static strict_host *host_of(const pcz_host *services) {
    return (strict_host *)services;
}

/* Queries run on many threads and with the arena protected, so theirs never reach it. */
static bool is_during_query(strict_host *host) {
    if (host->queries_running) {
        TRIAL_FAULT(host->trial, FAULT_QUERY_ALLOCATES, "`%s` called the host's allocator",
                    host->trial->board->call);
    }
    return host->queries_running;
}

static void *host_allocate(const pcz_host *services, size_t size, size_t align) {
    strict_host *host = host_of(services);
    if (is_during_query(host)) {
        void *block = NULL;
        return posix_memalign(&block, 64, size) == 0 ? block : NULL;
    }
    return ++host->requests == host->settings.refused_request
               ? NULL
               : heap_give(&host->memory, size, align);
}

static void host_release(const pcz_host *services, void *block, size_t size, size_t align) {
    if (block && !is_during_query(host_of(services))) {
        heap_take_back(&host_of(services)->memory, block, size, align);
    }
}

static void host_log(const pcz_host *services, pcz_log_level level, const char *text) {
    if (level == PCZ_LOG_ERROR && text && !host_of(services)->queries_running) {
        message_set(&host_of(services)->logged, " (\"%s\")", text);
    }
}

static const pcz_zone_type *host_find_type(const pcz_host *services, const char *name) {
    const type_list *needed = &host_of(services)->trial->subject.needed;
    for (uint32_t i = 0; name && i < needed->count; i++) {
        if (strcmp(needed->items[i].table.name, name) == 0) {
            return &needed->items[i].table;
        }
    }
    return NULL;
}

static const char *host_folder(const pcz_host *services, const char *id) {
    return id ? subject_folder(&host_of(services)->trial->subject, id) : NULL;
}

static const void *host_extension(const pcz_host *services, const char *id) {
    static const pcz_ext_files files = {sizeof files, host_folder};
    (void)services;
    return id && strcmp(id, PCZ_EXT_FILES) == 0 ? &files : NULL;
}

uint32_t strict_host_struct_size(const strict_host *host, size_t size) {
    return (uint32_t)(size + (host->settings.newer_host ? sizeof(later_fields) : 0));
}

/* Zeroed, and untouched until the host closes unless it wipes arguments. */
static void *new_argument(strict_host *host, size_t size) {
    void *block = heap_give(&host->arguments, size + sizeof(later_fields), _Alignof(max_align_t));
    if (!block) {
        trial_fail(host->trial, "the checker ran out of memory");
    }
    return block;
}

static void drop_arguments(strict_host *host, uint32_t first) {
    for (uint32_t i = first; i < host->arguments.blocks.count; i++) {
        const heap_block *block = &host->arguments.blocks.items[i];
        if (block->live) {
            heap_take_back(&host->arguments, block->start, block->size, block->align);
        }
    }
}

static pcz_option read_option_file(strict_host *host, pcz_option option) {
    FILE *file = fopen(option.string, "rb");
    const long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    void *bytes = size >= 0 && size < INT32_MAX ? new_argument(host, (size_t)size) : NULL;
    if (!bytes || fseek(file, 0, SEEK_SET) != 0 ||
        fread(bytes, 1, (size_t)size, file) != (size_t)size) {
        trial_fail(host->trial, "the option '%s' names %s, which cannot be read", option.name,
                   option.string);
    }
    fclose(file);
    return (pcz_option){option.name, PCZ_OPTION_BYTES, .bytes = bytes, .byte_count = (size_t)size};
}

static pcz_option fit_option(strict_host *host, pcz_option option,
                             const pcz_option_info *declared) {
    if (option.kind == PCZ_OPTION_STRING && declared->kind == PCZ_OPTION_BYTES) {
        return read_option_file(host, option);
    }
    if (option.kind == PCZ_OPTION_INTEGER && declared->kind == PCZ_OPTION_REAL) {
        return (pcz_option){option.name, PCZ_OPTION_REAL, .real = (double)option.integer};
    }
    if (option.kind != declared->kind) {
        trial_fail(host->trial, "the option '%s' was given a value of the wrong kind", option.name);
    }
    return option;
}

static const pcz_index_desc *describe_index(strict_host *host) {
    const pcz_zone_type *type = &host->trial->type->table;
    const pcz_plugin_check_desc *check = host->trial->desc;
    pcz_index_desc *desc = new_argument(host, sizeof *desc);
    pcz_option *options = new_argument(host, type->option_count * sizeof *options);
    host->desc = desc;
    *desc = (pcz_index_desc){.struct_size = strict_host_struct_size(host, sizeof *desc),
                             .options = options};
    const pcz_option *given = host->settings.options ? host->settings.options : check->options;
    const uint32_t count =
        host->settings.options ? host->settings.option_count : check->option_count;
    for (uint32_t i = 0; i < type->option_count; i++) {
        for (uint32_t j = 0; j < count; j++) {
            if (strcmp(type->options[i].name, given[j].name) == 0) {
                options[desc->option_count++] = fit_option(host, given[j], &type->options[i]);
                break;
            }
        }
    }
    return desc;
}

static bool accept_status(strict_host *host, pcz_status status) {
    const uint32_t refused = host->settings.refused_request;
    if (status != PCZ_OK && !(refused && host->requests >= refused)) {
        TRIAL_FAULT(host->trial, FAULT_STATUS, "`%s` failed with status %d%s",
                    host->trial->board->call, status, host->logged.message);
    }
    return status == PCZ_OK;
}

strict_host *strict_host_open(trial *t, host_settings settings) {
    strict_host *host = trial_allocate(t, sizeof *host);
    host->trial = t;
    host->settings = settings;
    host->cases = (random_cases){mix_bits((uint64_t)t->desc->seed << 32 | settings.variant),
                                 settings.extreme};
    host->services = (pcz_host){.struct_size = strict_host_struct_size(host, sizeof host->services),
                                .abi = PCZ_ABI + (settings.newer_host ? LATER_MINOR_VERSIONS : 0),
                                .allocate = host_allocate,
                                .release = host_release,
                                .write_log = host_log,
                                .find_type = host_find_type,
                                .extension = host_extension};
    heap_open(t, settings.filler, &host->memory);
    heap_open(t, 0, &host->arguments);

    const pcz_zone_type *type = &t->type->table;
    const pcz_index_desc *desc = describe_index(host);
    trial_enter(t, "create");
    if (!accept_status(host, type->create(type, &host->services, desc, &host->index))) {
        host->index = NULL;
    } else if (!host->index) {
        TRIAL_FAULT(t, FAULT_STATUS, "`create` returned PCZ_OK but gave no index");
    }
    return host;
}

void strict_host_guard(strict_host *host, bool is_guarded) {
    host->queries_running = is_guarded;
    heap_set_writable(&host->memory, !is_guarded);
}

void strict_host_close(strict_host *host) {
    if (host->index) {
        trial_enter(host->trial, "destroy");
        host->trial->type->table.destroy(host->index);
    }
    heap_close(&host->memory);
    drop_arguments(host, 0);
    heap_close(&host->arguments);
    free(host);
}

/* Additions take the lowest slots that were free before this batch. */
static const pcz_changes *plan_changes(strict_host *host, batch_plan plan) {
    pcz_changes *changes = new_argument(host, sizeof *changes);
    uint32_t *removed = new_argument(host, host->slot_limit * sizeof *removed);
    pcz_item *moved = new_argument(host, host->slot_limit * sizeof *moved);
    pcz_item *added = new_argument(host, plan.added * sizeof *added);
    for (uint32_t slot = 0; slot < HOST_MAX_SLOTS; slot++) {
        pcz_item *item = &host->items[slot];
        if (!item->mask && changes->added_count < plan.added) {
            *item = added[changes->added_count++] = random_item(&host->cases, slot);
            host->slot_limit = slot < host->slot_limit ? host->slot_limit : slot + 1;
        } else if (item->mask && random_below(&host->cases, 100) < plan.removed_percent) {
            removed[changes->removed_count++] = slot;
            item->mask = 0;
        } else if (item->mask && random_below(&host->cases, 100) < plan.moved_percent) {
            *item = moved[changes->moved_count++] = random_move(&host->cases, item);
        }
    }
    /* The contract promises no order. */
    for (uint32_t i = changes->added_count; i > 1; i--) {
        const uint32_t other = random_below(&host->cases, i);
        const pcz_item held = added[i - 1];
        added[i - 1] = added[other];
        added[other] = held;
    }
    changes->struct_size = strict_host_struct_size(host, sizeof *changes);
    changes->slot_limit = host->slot_limit;
    changes->removed = removed;
    changes->moved = moved;
    changes->added = added;
    return changes;
}

bool strict_host_apply(strict_host *host, batch_plan plan) {
    const uint32_t first_argument = host->arguments.blocks.count;
    const pcz_changes *changes = plan_changes(host, plan);
    trial_enter(host->trial, "apply");
    const pcz_status status = host->trial->type->table.apply(host->index, changes);
    if (host->settings.wipes_arguments) {
        drop_arguments(host, first_argument);
    }
    return accept_status(host, status);
}
