#include "world/handle.h"

#include <string.h>

void handle_explain(const pcz_world *world, uint64_t bits, const char *kind, pcz_error *error) {
    if (bits == 0) {
        message_set(error, "the %s handle is null", kind);
    } else if (bits >> HANDLE_TAG_SHIFT != world->tag >> HANDLE_TAG_SHIFT) {
        message_set(error, "the %s handle belongs to another world", kind);
    } else {
        message_set(error, "the %s handle is stale: that %s was destroyed", kind, kind);
    }
}

pcz_status world_check_readable(const pcz_world *world, pcz_error *error) {
    if (!world) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "the world is null");
    }
    return world->readable ? PCZ_OK
                           : FAIL(error, PCZ_ERROR_UNFINISHED,
                                  "call pcz_world_update first: the world has had no update, or "
                                  "its last one failed");
}

pcz_status zone_resolve_start(const pcz_world *world, pcz_zone handle, uint32_t *index,
                              pcz_error *error) {
    TRY(zone_resolve_optional(world, handle, index, error));
    if (*index != NONE && !(world->zones.items[*index].head.state & PUBLISHED)) {
        return FAIL(error, PCZ_ERROR_UNFINISHED, "call pcz_world_update first: zone '%s' is new",
                    zone_label(&world->zones.items[*index]));
    }
    return PCZ_OK;
}

pcz_status name_check(const name_map *names, const char *name, const char *kind, pcz_error *error) {
    if (!name) {
        return PCZ_OK;
    }
    if (strlen(name) > PCZ_MAX_NAME) {
        return FAIL(error, PCZ_ERROR_LIMIT, "the name is longer than %u bytes", PCZ_MAX_NAME);
    }
    return name_map_find(names, name) == NONE
               ? PCZ_OK
               : FAIL(error, PCZ_ERROR_DUPLICATE, "another %s has that name already", kind);
}
