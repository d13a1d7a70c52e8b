#include "world/light_paths.h"

#include "world/frame.h"
#include "world/handle.h"

static pcz_status find_light(const pcz_world *world, pcz_light handle, const void *out,
                             const light_record **light) {
    uint32_t index;
    TRY(out ? light_resolve(world, handle, &index, NULL) : PCZ_ERROR_ARGUMENT);
    *light = &world->lights.items[index];
    return world_check_readable(world, NULL);
}

pcz_status pcz_light_zones(const pcz_world *world, pcz_light handle, pcz_zone *out,
                           uint32_t capacity, uint32_t *count) {
    const light_record *light;
    TRY(find_light(world, handle, count, &light));
    *count = 0;
    for (uint32_t i = 0; i < light->zones.count; i++) {
        LIST_PUT(out, capacity, *count, zone_handle(world, light->zones.items[i]));
    }
    return PCZ_OK;
}

pcz_status pcz_zone_lights(const pcz_world *world, pcz_zone handle, pcz_light *out,
                           uint32_t capacity, uint32_t *count) {
    uint32_t index;
    TRY(count ? zone_resolve(world, handle, &index, NULL) : PCZ_ERROR_ARGUMENT);
    TRY(world_check_readable(world, NULL));
    const zone_record *zone = &world->zones.items[index];
    *count = 0;
    for (uint32_t i = 0; i < zone->lights.count; i++) {
        LIST_PUT(out, capacity, *count, light_handle(world, zone->lights.items[i].light));
    }
    return PCZ_OK;
}

/* Openness is read here and not cached, so that a swinging door costs its lights nothing. */
static double share_of(const pcz_world *world, const light_record *light, const light_path *path) {
    double share = 1;
    for (; path->parent != NONE; path = &light->paths.items[path->parent]) {
        share *= world->gates.items[path->gate].openness;
    }
    return share * path->share;
}

static pcz_light_path describe(const pcz_world *world, const light_record *light,
                               const light_path *path) {
    const pcz_transform *to_world = frame_world(world, world->zones.items[path->zone].frame);
    const placed_portal *gate = path->gate == NONE ? NULL : &world->gates.items[path->gate];
    return (pcz_light_path){.zone = zone_handle(world, path->zone),
                            .portal = side_handle(world, gate ? gate->side : NONE),
                            .parent = path->parent,
                            .warped = path->warped,
                            .merged = path->merged,
                            .openness = gate ? gate->openness : 1,
                            .share = share_of(world, light, path),
                            .origin = affine_point(to_world, path->origin),
                            .direction = affine_vector(to_world, path->direction)};
}

pcz_status pcz_light_paths(const pcz_world *world, pcz_light handle, pcz_light_path *out,
                           uint32_t capacity, uint32_t *count) {
    const light_record *light;
    TRY(find_light(world, handle, count, &light));
    *count = 0;
    for (uint32_t i = 0; i < light->paths.count; i++) {
        LIST_PUT(out, capacity, *count, describe(world, light, &light->paths.items[i]));
    }
    return PCZ_OK;
}

pcz_status pcz_light_path_planes(const pcz_world *world, pcz_light handle, uint32_t index,
                                 pcz_plane *out, uint32_t capacity, uint32_t *count) {
    const light_record *light;
    TRY(find_light(world, handle, count, &light));
    if (index >= light->paths.count) {
        return PCZ_ERROR_NOT_FOUND;
    }
    const light_path *path = &light->paths.items[index];
    const pcz_transform *to_world = frame_world(world, world->zones.items[path->zone].frame);
    *count = 0;
    for (uint32_t i = 0; i < path->plane_count; i++) {
        LIST_PUT(out, capacity, *count,
                 rigid_plane(to_world, light->planes.items[path->first_plane + i]));
    }
    return PCZ_OK;
}

/* The most that one light gives a node in one zone; negative if it misses the node there. */
static double share_in(const pcz_world *world, const node_record *node, const zone_record *zone,
                       uint32_t light_index) {
    const uint32_t entry = zone_find_light(zone, light_index);
    const light_record *light = &world->lights.items[light_index];
    const pcz_box box = node_box_in(world, node, zone->frame);
    double most = -1;
    for (uint32_t at = entry < zone->lights.count ? zone->lights.items[entry].first_path : NONE;
         at != NONE; at = light->paths.items[at].next_in_zone) {
        if (light_path_meets_box(light, &light->paths.items[at], &box)) {
            most = greater(most, share_of(world, light, &light->paths.items[at]));
        }
    }
    return most;
}

/* A node's home, as if it were the first of its visits. */
static zone_visit first_stay(const node_record *node) {
    return (zone_visit){node->home, node->slot, node->first_visit};
}

static zone_visit next_stay(const pcz_world *world, zone_visit visit) {
    return visit.next == NONE ? (zone_visit){NONE, NONE, NONE} : world->visits.items[visit.next];
}

/* Its share over all the node's zones if `listing` is the first in which it meets the node, so that
 * it is listed once. Otherwise negative. */
static double share_if_first(const pcz_world *world, const node_record *node, uint32_t listing,
                             uint32_t light_index) {
    double most = -1;
    for (zone_visit visit = first_stay(node); visit.zone != NONE; visit = next_stay(world, visit)) {
        const double share = share_in(world, node, &world->zones.items[visit.zone], light_index);
        if (most < 0 && (share >= 0) != (visit.zone == listing)) {
            return -1;
        }
        most = greater(most, share);
    }
    return most;
}

/* A node with an infinite bound is in every zone. */
static double share_everywhere(const pcz_world *world, const node_record *node,
                               uint32_t light_index) {
    const id_array *zones = &world->lights.items[light_index].zones;
    double most = -1;
    for (uint32_t i = 0; i < zones->count; i++) {
        most =
            greater(most, share_in(world, node, &world->zones.items[zones->items[i]], light_index));
    }
    return most;
}

pcz_status pcz_node_lights(const pcz_world *world, pcz_node handle, pcz_light_share *out,
                           uint32_t capacity, uint32_t *count) {
    uint32_t index;
    TRY(count ? node_resolve(world, handle, &index, NULL) : PCZ_ERROR_ARGUMENT);
    TRY(world_check_readable(world, NULL));
    const node_record *node = &world->nodes.items[index];
    if (!(node->head.state & PUBLISHED)) {
        return PCZ_ERROR_UNFINISHED;
    }
    *count = 0;
    if (node->head.state & NODE_GLOBAL) {
        for (uint32_t i = 0; i < world->lights.count; i++) {
            const pcz_light_share lit = {light_handle(world, i), share_everywhere(world, node, i)};
            if (lit.share >= 0) {
                LIST_PUT(out, capacity, *count, lit);
            }
        }
        return PCZ_OK;
    }
    for (zone_visit visit = first_stay(node); visit.zone != NONE; visit = next_stay(world, visit)) {
        const zone_record *zone = &world->zones.items[visit.zone];
        for (uint32_t i = 0; i < zone->lights.count; i++) {
            const uint32_t light = zone->lights.items[i].light;
            const pcz_light_share lit = {light_handle(world, light),
                                         share_if_first(world, node, visit.zone, light)};
            if (lit.share >= 0) {
                LIST_PUT(out, capacity, *count, lit);
            }
        }
    }
    return PCZ_OK;
}
