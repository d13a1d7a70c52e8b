#include "world/light_paths.h"

#include "light/shafts.h"
#include "world/frame.h"
#include "world/handle.h"
#include "world/zone_lights.h"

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
    for (uint32_t i = 0; light->sun == NONE && i < light->zones.count; i++) {
        LIST_PUT(out, capacity, *count, zone_handle(world, light->zones.items[i].zone));
    }
    for (uint32_t i = 0; light->sun != NONE && i < world->zones.count; i++) {
        if (sun_reaches(world, light->owner, i)) {
            LIST_PUT(out, capacity, *count, zone_handle(world, i));
        }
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
        if (!world->lights.items[zone->lights.items[i].light].parallel) {
            LIST_PUT(out, capacity, *count, light_handle(world, zone->lights.items[i].light));
        }
    }
    for (uint32_t i = 0; i < world->suns.count; i++) {
        if (sun_reaches(world, world->suns.items[i].light, index)) {
            LIST_PUT(out, capacity, *count, light_handle(world, world->suns.items[i].light));
        }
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
    for (uint32_t k = 0; k < light_part_count(world, light); k++) {
        const light_record *part = light_part(world, light, k);
        const uint32_t before = *count;
        for (uint32_t i = first_own_path(part); i < part->paths.count; i++) {
            pcz_light_path path = describe(world, part, &part->paths.items[i]);
            if (k > 0 && path.parent != NONE) {
                path.parent = path.parent > 0
                                  ? before + path.parent - 1
                                  : world->zones.items[part->paths.items[0].zone].sky_place - 1;
            }
            LIST_PUT(out, capacity, *count, path);
        }
    }
    return PCZ_OK;
}

pcz_status pcz_light_path_planes(const pcz_world *world, pcz_light handle, uint32_t index,
                                 pcz_plane *out, uint32_t capacity, uint32_t *count) {
    const light_record *light;
    TRY(find_light(world, handle, count, &light));
    light = light_find_path(world, light, &index);
    if (!light) {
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

/* The most that a light gives a box along its paths in one zone; negative if it misses. */
static double share_of_entry(const pcz_world *world, const zone_light *entry, const pcz_box *box) {
    const light_record *light = &world->lights.items[entry->light];
    double most = -1;
    for (uint32_t at = entry->first_path; at != NONE; at = light->paths.items[at].next_in_zone) {
        if (light_path_meets_box(light, &light->paths.items[at], box)) {
            most = greater(most, share_of(world, light, &light->paths.items[at]));
        }
    }
    return most;
}

/* The most that one light gives a node in one zone; negative if it misses the node there. */
static double share_in(const pcz_world *world, const node_record *node, const zone_record *zone,
                       uint32_t owner) {
    const pcz_box box = node_box_in(world, node, zone->frame);
    double most = -1;
    EACH_ZONE_LIGHT (zone, &box, NULL, NULL, entry) {
        if (world->lights.items[entry->light].owner == owner) {
            most = greater(most, share_of_entry(world, entry, &box));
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

/* A lamp's share over all the node's zones, given that in `listing`. Negative if it meets the node
 * in an earlier one, so that it is listed once. */
static double share_if_first(const pcz_world *world, const node_record *node, uint32_t listing,
                             uint32_t lamp, double share) {
    bool is_earlier = true;
    for (zone_visit visit = first_stay(node); visit.zone != NONE; visit = next_stay(world, visit)) {
        is_earlier = is_earlier && visit.zone != listing;
        const double other = visit.zone == listing
                                 ? -1
                                 : share_in(world, node, &world->zones.items[visit.zone], lamp);
        if (is_earlier && other >= 0) {
            return -1;
        }
        share = greater(share, other);
    }
    return share;
}

/* A node with an infinite bound is in every zone. */
static double share_everywhere(const pcz_world *world, const node_record *node,
                               const light_record *light) {
    double most = -1;
    for (uint32_t k = 0; k < light_part_count(world, light); k++) {
        const light_record *part = light_part(world, light, k);
        for (uint32_t i = 0; i < part->zones.count; i++) {
            const zone_record *zone = &world->zones.items[part->zones.items[i].zone];
            const pcz_box box = node_box_in(world, node, zone->frame);
            most = greater(
                most, share_of_entry(world, &zone->lights.items[part->zones.items[i].entry], &box));
        }
    }
    return most;
}

typedef struct share_list {
    pcz_light_share *out;
    uint32_t capacity, count;
} share_list;

static void list_share(const pcz_world *world, share_list *list, uint32_t light, double share) {
    if (share >= 0) {
        LIST_PUT(list->out, list->capacity, list->count,
                 ((pcz_light_share){light_handle(world, light), share}));
    }
}

static void list_suns(const pcz_world *world, const node_record *node, share_list *list) {
    for (uint32_t i = 0; i < world->suns.count; i++) {
        const uint32_t sun = world->suns.items[i].light;
        double most = -1;
        for (zone_visit at = first_stay(node); at.zone != NONE; at = next_stay(world, at)) {
            most = greater(most, share_in(world, node, &world->zones.items[at.zone], sun));
        }
        list_share(world, list, sun, most);
    }
}

static void list_lamps(const pcz_world *world, const node_record *node, share_list *list) {
    for (zone_visit at = first_stay(node); at.zone != NONE; at = next_stay(world, at)) {
        const zone_record *zone = &world->zones.items[at.zone];
        const pcz_box box = node_box_in(world, node, zone->frame);
        EACH_ZONE_LIGHT (zone, &box, NULL, NULL, entry) {
            const double share = world->lights.items[entry->light].parallel
                                     ? -1
                                     : share_of_entry(world, entry, &box);
            if (share >= 0) {
                list_share(world, list, entry->light,
                           share_if_first(world, node, at.zone, entry->light, share));
            }
        }
    }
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
    share_list list = {out, capacity, 0};
    if (node->head.state & NODE_GLOBAL) {
        for (uint32_t i = 0; i < world->lights.count; i++) {
            if (world->lights.items[i].gate == NONE) {
                list_share(world, &list, i, share_everywhere(world, node, &world->lights.items[i]));
            }
        }
    } else {
        list_suns(world, node, &list);
        list_lamps(world, node, &list);
    }
    *count = list.count;
    return PCZ_OK;
}
