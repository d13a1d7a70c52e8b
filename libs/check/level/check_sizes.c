/* Finds rooms that were scaled to nothing. A world has no scale of zero, so a file's becomes a
 * millionth, and such a room is a speck that passes every other check. */
#include "check/level/faults.h"

#define LOADED_ZERO 1.001e-6
#define SPECK 1e-4 /* of a unit, and of the largest room */

static bool node_is_collapsed(const inventory *all, pcz_node node) {
    pcz_node_desc desc = {.parent = node};
    while (pcz_node_get(all->world, desc.parent, &desc) == PCZ_OK) {
        const pcz_vec3 scale = vec_abs(desc.scale);
        if (fmin(scale.x, fmin(scale.y, scale.z)) <= LOADED_ZERO) {
            return true;
        }
    }
    return false;
}

pcz_status check_sizes(const inventory *all, pcz_faults *faults) {
    double largest = 0;
    for (uint32_t i = 0; i < all->rooms.count; i++) {
        const room_entry *room = &all->rooms.items[i];
        largest = room->bounded ? fmax(largest, box_diagonal(room->bounds)) : largest;
    }
    for (uint32_t i = 0; i < all->rooms.count; i++) {
        const room_entry *room = &all->rooms.items[i];
        if (room->bounded && (box_thickness(room->bounds) < SPECK * fmin(largest, 1) ||
                              node_is_collapsed(all, room->desc.volume.node))) {
            TRY(faults_add(faults, PCZ_LOG_ERROR, "collapsed-room",
                           zone_words(all->world, room->zone).text,
                           "it has shrunk to nothing, so nothing can stand in it. Look for a scale "
                           "of zero on the room, its parents and its bounds"));
        }
    }
    return PCZ_OK;
}
