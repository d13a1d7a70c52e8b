#include "check/plugin/rig.h"

#include <stdlib.h>
#include <string.h>

enum { LATER_MINOR_VERSIONS = 7 };

static rig *rig_of(const pcz_host *host) {
    return (rig *)host;
}

/* Queries run on many threads and with the arena protected, so theirs never reach it. */
static bool is_during_query(rig *r) {
    if (r->queries_running) {
        TRIAL_FAULT(r->trial, FAULT_QUERY_ALLOCATES, "`%s` called the host's allocator",
                    r->trial->board->call);
    }
    return r->queries_running;
}

static void *host_allocate(const pcz_host *host, size_t size, size_t align) {
    rig *r = rig_of(host);
    if (is_during_query(r)) {
        void *block = NULL;
        return posix_memalign(&block, 64, size) == 0 ? block : NULL;
    }
    return ++r->requests == r->settings.refused_request ? NULL : heap_give(&r->memory, size, align);
}

static void host_release(const pcz_host *host, void *block, size_t size, size_t align) {
    if (block && !is_during_query(rig_of(host))) {
        heap_take_back(&rig_of(host)->memory, block, size, align);
    }
}

static void host_log(const pcz_host *host, pcz_log_level level, const char *text) {
    if (level == PCZ_LOG_ERROR && text && !rig_of(host)->queries_running) {
        message_set(&rig_of(host)->logged, " (\"%s\")", text);
    }
}

static const pcz_zone_type *host_find_type(const pcz_host *host, const char *name) {
    const type_list *needed = &rig_of(host)->trial->subject.needed;
    for (uint32_t i = 0; name && i < needed->count; i++) {
        if (strcmp(needed->items[i].table.name, name) == 0) {
            return &needed->items[i].table;
        }
    }
    return NULL;
}

static const void *host_extension(const pcz_host *host, const char *id) {
    (void)host, (void)id;
    return NULL;
}

uint32_t rig_struct_size(const rig *r, size_t size) {
    return (uint32_t)(size + (r->settings.newer_host ? sizeof(later_fields) : 0));
}

/* Zeroed, and untouched until the rig closes unless it wipes arguments. */
static void *new_argument(rig *r, size_t size) {
    void *block = heap_give(&r->arguments, size + sizeof(later_fields), _Alignof(max_align_t));
    if (!block) {
        trial_fail(r->trial, "the checker ran out of memory");
    }
    return block;
}

static void drop_arguments(rig *r, uint32_t first) {
    for (uint32_t i = first; i < r->arguments.blocks.count; i++) {
        const heap_block *block = &r->arguments.blocks.items[i];
        if (block->live) {
            heap_take_back(&r->arguments, block->start, block->size, block->align);
        }
    }
}

static pcz_option fit_option(trial *t, pcz_option option, const pcz_option_info *declared) {
    if (option.kind == PCZ_OPTION_INTEGER && declared->kind == PCZ_OPTION_REAL) {
        return (pcz_option){option.name, PCZ_OPTION_REAL, .real = (double)option.integer};
    }
    if (option.kind != declared->kind) {
        trial_fail(t, "the option '%s' was given a value of the wrong kind", option.name);
    }
    return option;
}

static const pcz_index_desc *describe_index(rig *r) {
    const pcz_zone_type *type = &r->trial->type->table;
    const pcz_plugin_check_desc *check = r->trial->desc;
    pcz_index_desc *desc = new_argument(r, sizeof *desc);
    pcz_option *options = new_argument(r, type->option_count * sizeof *options);
    *desc = (pcz_index_desc){.struct_size = rig_struct_size(r, sizeof *desc), .options = options};
    const pcz_option *given = r->settings.options ? r->settings.options : check->options;
    const uint32_t count = r->settings.options ? r->settings.option_count : check->option_count;
    for (uint32_t i = 0; i < type->option_count; i++) {
        for (uint32_t j = 0; j < count; j++) {
            if (strcmp(type->options[i].name, given[j].name) == 0) {
                options[desc->option_count++] = fit_option(r->trial, given[j], &type->options[i]);
                break;
            }
        }
    }
    return desc;
}

static bool accept_status(rig *r, pcz_status status) {
    const uint32_t refused = r->settings.refused_request;
    if (status != PCZ_OK && !(refused && r->requests >= refused)) {
        TRIAL_FAULT(r->trial, FAULT_STATUS, "`%s` failed with status %d%s", r->trial->board->call,
                    status, r->logged.message);
    }
    return status == PCZ_OK;
}

rig *rig_open(trial *t, rig_settings settings) {
    rig *r = trial_allocate(t, sizeof *r);
    r->trial = t;
    r->settings = settings;
    r->dice = (dice){dice_mix((uint64_t)t->desc->seed << 32 | settings.variant), settings.extreme};
    r->host = (pcz_host){.struct_size = rig_struct_size(r, sizeof r->host),
                         .abi = PCZ_ABI + (settings.newer_host ? LATER_MINOR_VERSIONS : 0),
                         .allocate = host_allocate,
                         .release = host_release,
                         .write_log = host_log,
                         .find_type = host_find_type,
                         .extension = host_extension};
    heap_open(t, settings.filler, &r->memory);
    heap_open(t, 0, &r->arguments);

    const pcz_zone_type *type = &t->type->table;
    const pcz_index_desc *desc = describe_index(r);
    trial_enter(t, "create");
    if (!accept_status(r, type->create(type, &r->host, desc, &r->index))) {
        r->index = NULL;
    } else if (!r->index) {
        TRIAL_FAULT(t, FAULT_STATUS, "`create` returned PCZ_OK but gave no index");
    }
    return r;
}

void rig_close(rig *r) {
    if (r->index) {
        trial_enter(r->trial, "destroy");
        r->trial->type->table.destroy(r->index);
    }
    heap_close(&r->memory);
    drop_arguments(r, 0);
    heap_close(&r->arguments);
    free(r);
}

/* Additions take the lowest slots that were free before this batch. */
static const pcz_changes *plan_changes(rig *r, batch_plan plan) {
    pcz_changes *changes = new_argument(r, sizeof *changes);
    uint32_t *removed = new_argument(r, r->slot_limit * sizeof *removed);
    pcz_item *moved = new_argument(r, r->slot_limit * sizeof *moved);
    pcz_item *added = new_argument(r, plan.added * sizeof *added);
    for (uint32_t slot = 0; slot < RIG_MAX_SLOTS; slot++) {
        pcz_item *item = &r->items[slot];
        if (!item->mask && changes->added_count < plan.added) {
            *item = added[changes->added_count++] = dice_item(&r->dice, slot);
            r->slot_limit = slot < r->slot_limit ? r->slot_limit : slot + 1;
        } else if (item->mask && dice_below(&r->dice, 100) < plan.removed_percent) {
            removed[changes->removed_count++] = slot;
            item->mask = 0;
        } else if (item->mask && dice_below(&r->dice, 100) < plan.moved_percent) {
            *item = moved[changes->moved_count++] = dice_move(&r->dice, item);
        }
    }
    /* The contract promises no order. */
    for (uint32_t i = changes->added_count; i > 1; i--) {
        const uint32_t other = dice_below(&r->dice, i);
        const pcz_item held = added[i - 1];
        added[i - 1] = added[other];
        added[other] = held;
    }
    changes->struct_size = rig_struct_size(r, sizeof *changes);
    changes->slot_limit = r->slot_limit;
    changes->removed = removed;
    changes->moved = moved;
    changes->added = added;
    return changes;
}

bool rig_apply(rig *r, batch_plan plan) {
    const uint32_t first_argument = r->arguments.blocks.count;
    const pcz_changes *changes = plan_changes(r, plan);
    trial_enter(r->trial, "apply");
    const pcz_status status = r->trial->type->table.apply(r->index, changes);
    if (r->settings.wipes_arguments) {
        drop_arguments(r, first_argument);
    }
    return accept_status(r, status);
}
