/* Finds rooms that no portals lead to from the main part of the level. Shut doors count as open. */
#include "check/level/faults.h"

#include <string.h>

typedef struct flood {
    const inventory *all;
    uint32_t *queue; /* one entry for each room, as is `reached` */
    uint32_t *reached;
} flood;

/* Returns how many rooms it newly reached. */
static uint32_t flood_from(flood *water, uint32_t start) {
    const inventory *all = water->all;
    uint32_t count = 0;
    water->queue[count++] = start;
    water->reached[start] = true;
    for (uint32_t next = 0; next < count; next++) {
        const room_entry *from = &all->rooms.items[water->queue[next]];
        for (uint32_t i = 0; i < from->side_count; i++) {
            pcz_portal_info info = {0};
            pcz_portal_get(all->world, all->sides.items[from->first_side + i], &info);
            const room_entry *to = inventory_room(all, info.desc.target);
            if (to && !water->reached[to - all->rooms.items]) {
                water->reached[to - all->rooms.items] = true;
                water->queue[count++] = (uint32_t)(to - all->rooms.items);
            }
        }
    }
    return count;
}

static void drain(flood *water) {
    memset(water->reached, 0, water->all->rooms.count * sizeof *water->reached);
}

/* An empty room with no portals hides nothing, and compilers leave such rooms behind. */
static bool matters(const room_entry *room) {
    return room->object_count > 0 || room->side_count > 0;
}

/* Where the level's camera is, if that leads anywhere; else the room that leads to the most. */
static uint32_t choose_start(flood *water) {
    const inventory *all = water->all;
    pcz_camera camera;
    if (pcz_level_camera(all->level, 0, &camera) == PCZ_OK &&
        pcz_level_start(all->level, &camera) == PCZ_OK) {
        const uint32_t at = (uint32_t)(inventory_room_at(all, camera.eye) - all->rooms.items);
        if (flood_from(water, at) > 1) {
            return at;
        }
    }
    drain(water);
    uint32_t best = 0, most = 0;
    for (uint32_t i = 0; i < all->rooms.count; i++) {
        const room_entry *room = &all->rooms.items[i];
        if (!water->reached[i] && matters(room) && !room_is_outdoors(all, room)) {
            const uint32_t count = flood_from(water, i);
            best = count > most ? i : best;
            most = count > most ? count : most;
        }
    }
    return best;
}

static pcz_status report_dry_rooms(flood *water, pcz_faults *faults) {
    const inventory *all = water->all;
    const uint32_t start = choose_start(water);
    drain(water);
    flood_from(water, start);
    for (uint32_t i = 0; i < all->rooms.count; i++) {
        const room_entry *room = &all->rooms.items[i];
        /* A plane tree is made from the walls, so its room is sealed, or else has a `leak`. */
        const bool is_authored = room->desc.volume.kind != PCZ_VOLUME_TREE;
        if (!water->reached[i] && is_authored && matters(room) && !room_is_outdoors(all, room)) {
            TRY(faults_add(faults, PCZ_LOG_WARNING, "unreachable-room",
                           zone_words(all->world, room->zone).text,
                           "no portals lead to it from '%s', so it cannot be seen from there. Put "
                           "a portal in each of its openings",
                           zone_words(all->world, all->rooms.items[start].zone).text));
        }
    }
    return PCZ_OK;
}

pcz_status check_reach(const inventory *all, pcz_faults *faults) {
    const size_t size = 2 * sizeof(uint32_t) * all->rooms.count;
    uint32_t *block = memory_allocate_zeroed(&all->allocator, size);
    if (!block) {
        return PCZ_ERROR_MEMORY;
    }
    flood water = {.all = all, .queue = block, .reached = block + all->rooms.count};
    const pcz_status status = report_dry_rooms(&water, faults);
    memory_release(&all->allocator, block, size);
    return status;
}
