#include "loader/mock_type.h"

#include <string.h>

enum { MOST_SLOTS = 1024 };

struct pcz_index {
    const pcz_host *host;
    mock *state;
    uint32_t slot_limit;
    bool held[MOST_SLOTS];
    pcz_item items[MOST_SLOTS];
};

static pcz_status create(const pcz_zone_type *type, const pcz_host *host,
                         const pcz_index_desc *desc, pcz_index **out) {
    mock *state = type->user;
    if (state->vice == MOCK_FAILS_CREATE) {
        host->write_log(host, PCZ_LOG_ERROR, "not today");
        return PCZ_ERROR_UNSUPPORTED;
    }
    if (state->vice == MOCK_CREATES_NOTHING) {
        return PCZ_OK;
    }
    pcz_index *index = host->allocate(host, sizeof *index, _Alignof(pcz_index));
    if (!index) {
        return PCZ_ERROR_MEMORY;
    }
    *out = memset(index, 0, sizeof *index);
    index->host = host;
    index->state = state;
    state->live_indexes++;
    state->desc = *desc;
    if (state->greeting) {
        host->write_log(host, PCZ_LOG_INFO, state->greeting);
    }
    return PCZ_OK;
}

static void destroy(pcz_index *index) {
    index->state->live_indexes--;
    index->host->release(index->host, index, sizeof *index, _Alignof(pcz_index));
}

static pcz_status apply(pcz_index *index, const pcz_changes *changes) {
    if (index->state->vice == MOCK_FAILS_APPLY || changes->slot_limit > MOST_SLOTS) {
        return PCZ_ERROR_LIMIT;
    }
    index->slot_limit = changes->slot_limit;
    for (uint32_t i = 0; i < changes->removed_count; i++) {
        index->held[changes->removed[i]] = false;
    }
    for (uint32_t i = 0; i < changes->moved_count; i++) {
        index->items[changes->moved[i].slot] = changes->moved[i];
    }
    for (uint32_t i = 0; i < changes->added_count; i++) {
        index->items[changes->added[i].slot] = changes->added[i];
        index->held[changes->added[i].slot] = true;
    }
    return PCZ_OK;
}

static bool report(mock_vice vice, uint32_t slot, pcz_sink *sink) {
    const uint32_t wild[] = {slot + 5 * MOST_SLOTS, UINT32_MAX};
    if ((vice == MOCK_REPORTS_WILD_SLOTS && !pcz_sink_push(sink, wild[slot % 2])) ||
        (vice == MOCK_REPORTS_TWICE && !pcz_sink_push(sink, slot))) {
        return false;
    }
    return pcz_sink_push(sink, slot);
}

/* With no region it reports all that it holds, as `cast` may. */
static pcz_status scan(const pcz_index *index, const pcz_region *region, pcz_sink *sink) {
    const mock_vice vice = index->state->vice;
    for (uint32_t slot = 0; slot < index->slot_limit; slot++) {
        const pcz_item *item = &index->items[slot];
        if (vice == MOCK_FAILS_QUERIES && slot == index->slot_limit / 2) {
            return PCZ_ERROR_PLUGIN;
        }
        if ((index->held[slot] || vice == MOCK_REPORTS_REMOVED_SLOTS) &&
            (!region || pcz_region_meets(region, &item->box, item->mask)) &&
            !report(vice, slot, sink)) {
            return PCZ_OK;
        }
    }
    sink->count += vice == MOCK_OVERSTATES_COUNT ? 1000000 : 0;
    return PCZ_OK;
}

static pcz_status cast(const pcz_index *index, const pcz_index_ray *ray, pcz_sink *sink) {
    (void)ray;
    index->state->casts++;
    return scan(index, NULL, sink);
}

pcz_zone_type make_mock_type(const char *name, mock *state) {
    static const pcz_option_info options[] = {
        {"size", PCZ_OPTION_REAL, ""},
        {"label", PCZ_OPTION_STRING, ""},
        {"depth", PCZ_OPTION_INTEGER, ""},
        {"blob", PCZ_OPTION_BYTES, ""},
    };
    return (pcz_zone_type){.struct_size = sizeof(pcz_zone_type),
                           .name = name,
                           .user = state,
                           .create = create,
                           .destroy = destroy,
                           .apply = apply,
                           .cull = scan,
                           .cast = cast,
                           .options = options,
                           .option_count = sizeof options / sizeof *options};
}
