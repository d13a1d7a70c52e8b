/* The invariant checker. */
#include "scene/edit.h"
#include "scene/finder.h"
#include "scene/frame.h"
#include "scene/gates.h"
#include "scene/handle.h"
#include "scene/items.h"

#define REQUIRE(condition, kind, index)                                                            \
    TRY((condition)                                                                                \
            ? PCZ_OK                                                                               \
            : FAIL(error, PCZ_ERROR_INTERNAL, "%s %u breaks: %s", kind, index, #condition))

static bool is_seated(const pcz_world *world, uint32_t index, uint32_t place, uint32_t slot) {
    if (!zone_is_alive(world, place) || slot >= world->zones.items[place].seats.count) {
        return false;
    }
    const node *item = &world->nodes.items[index];
    const seat *spot = &world->zones.items[place].seats.items[slot];
    return spot->node == index && spot->id == item->id &&
           spot->generation == item->head.generation && spot->state == seat_state_of(item);
}

static uint32_t times_touched(const pcz_world *world, const node *item, uint32_t place) {
    uint32_t count = item->home == place;
    for (uint32_t at = item->first_visit; at != NONE; at = world->visits.items[at].next) {
        count += world->visits.items[at].zone == place;
    }
    return count;
}

/* Whether it touches every zone that it plainly reaches from this one. */
static bool visits_are_closed(const pcz_world *world, const node *item, uint32_t index) {
    if (!node_is_indexed(item) || (node_flags(item) & PCZ_NODE_NO_VISITS)) {
        return true;
    }
    const zone *place = &world->zones.items[index];
    const pcz_box box = node_box_in(world, item, place->frame);
    EACH_GATE (world, place, box_test_any, NULL, door) {
        const pcz_box inner = box_grown(box, -door->way.tolerance);
        if (gate_leads_on(door) && !box_is_empty(&inner) && opening_meets_box(&door->way, &inner) &&
            times_touched(world, item, door->target) == 0) {
            return false;
        }
    }
    return true;
}

static pcz_status check_rig(const pcz_world *world, uint32_t index, pcz_error *error) {
    const node *item = &world->nodes.items[index];
    const rig *gear = rig_of(world, index);
    REQUIRE(!(gear->state & RIG_STALE) && gear->given_zone == NONE, "node", index);
    REQUIRE(world->frames.items[gear->space].head.state & ALIVE, "node", index);
    if (gear->parent == NONE) {
        REQUIRE(gear->space == node_frame(world, item) && gear->base == gear->space, "node", index);
    } else {
        REQUIRE(world->nodes.items[gear->parent].head.state & ALIVE, "node", index);
        REQUIRE(gear->space == anchor_of(world, gear->parent).frame, "node", index);
    }
    for (uint32_t at = gear->first_child; at != NONE; at = rig_of(world, at)->next) {
        REQUIRE(rig_of(world, at)->parent == index, "node", index);
    }
    const pcz_transform to_world = node_to_world(world, index);
    const pcz_vec3 posed = affine_point(&to_world, gear->tracking_point);
    const pcz_vec3 kept = frame_point(world, node_frame(world, item), WORLD_FRAME, item->position);
    const double size = 1 + vec_magnitude(posed) + vec_magnitude(item->position) +
                        vec_magnitude(to_world.origin) +
                        vec_magnitude(frame_world(world, gear->space)->origin);
    REQUIRE(vec_distance(posed, kept) <= 1e-9 * size, "node", index);
    if (gear->marker != NONE) {
        const box_tree_node *leaf =
            &world->zones.items[item->home].markers.nodes.items[gear->marker];
        REQUIRE(leaf->child[0] == index && box_holds(&leaf->box, item->position), "node", index);
    }
    return PCZ_OK;
}

static pcz_status check_node(const pcz_world *world, uint32_t index, uint64_t *seat_count,
                             pcz_error *error) {
    const node *item = &world->nodes.items[index];
    REQUIRE(is_seated(world, index, item->home, item->seat), "node", index);
    REQUIRE(zone_admits(world, item->home, index), "node", index);
    REQUIRE(visits_are_closed(world, item, item->home), "node", index);
    ++*seat_count;
    for (uint32_t at = item->first_visit; at != NONE; at = world->visits.items[at].next) {
        const visit *stay = &world->visits.items[at];
        REQUIRE(is_seated(world, index, stay->zone, stay->seat), "node", index);
        REQUIRE(times_touched(world, item, stay->zone) == 1, "node", index);
        REQUIRE(visits_are_closed(world, item, stay->zone), "node", index);
        ++*seat_count;
    }
    return node_is_rigged(item) ? check_rig(world, index, error) : PCZ_OK;
}

static pcz_status check_side(const pcz_world *world, uint32_t index, pcz_error *error) {
    const side *half = &world->sides.items[index];
    REQUIRE(zone_is_alive(world, half->zone) && half->first_gate != NONE, "side", index);
    REQUIRE(half->target == NONE || zone_is_alive(world, half->target), "side", index);
    if (half->twin != NONE) {
        const side *twin = &world->sides.items[half->twin];
        REQUIRE((twin->head.state & ALIVE) && twin->twin == index, "side", index);
        REQUIRE(twin->zone == half->target, "side", index);
        REQUIRE(side_is_warp(half) || twin->mount.node == half->mount.node, "side", index);
        REQUIRE(twin->openness == half->openness && twin->blocks == half->blocks, "side", index);
    }
    const anchor fixed = anchor_of(world, half->mount.node);
    for (uint32_t at = half->first_gate; at != NONE; at = world->gates.items[at].next) {
        const gate *door = &world->gates.items[at];
        const zone *place = &world->zones.items[door->zone];
        const pcz_transform placement = anchor_in(world, &fixed, place->frame);
        const pcz_vec3 center = affine_point(&placement, outline_center(&half->mount.shape));
        REQUIRE(door->side == index && door->twin == half->twin, "side", index);
        REQUIRE(door->secondary || door->target == half->target, "side", index);
        REQUIRE(door->warp ? id_array_has(&place->warps, at)
                           : place->gates.items[door->place].gate == at,
                "side", index);
        REQUIRE(vec_distance(center, door->way.center) <= door->way.tolerance, "side", index);
    }
    return PCZ_OK;
}

typedef struct seeker {
    finder find;
    uint32_t wanted;
    bool found;
} seeker;

static bool seek(finder *find, const uint32_t *slots, uint32_t count) {
    seeker *job = (seeker *)find;
    for (uint32_t i = 0; i < count; i++) {
        job->found = job->found || slots[i] == job->wanted;
    }
    return !job->found;
}

typedef struct counter {
    finder find;
    uint64_t count;
} counter;

static bool count_slots(finder *find, const uint32_t *slots, uint32_t count) {
    (void)slots;
    ((counter *)find)->count += count;
    return true;
}

/* Seeking each item cannot show a slot that comes twice, or one that should have gone. */
static pcz_status check_for_extra_slots(const pcz_world *world, const zone *place,
                                        pcz_error *error) {
    const double reach = 2.0 * PCZ_INDEX_HUGE;
    const pcz_box everywhere = {{-reach, -reach, -reach}, {reach, reach, reach}};
    counter job = {.count = 0};
    finder_init(&job.find, world, false, count_slots);
    finder_set_region(&job.find, place, &everywhere, UINT32_MAX);
    finder_cull(&job.find);
    if (job.find.faults || job.count != place->indexed_count) {
        return FAIL(error, PCZ_ERROR_PLUGIN,
                    "zone '%.200s': its index of type '%s' does not list its %u nodes once each",
                    zone_label(place), place->index->type->info.name, place->indexed_count);
    }
    return PCZ_OK;
}

static pcz_status check_zone(const pcz_world *world, uint32_t index, uint64_t *seat_count,
                             pcz_error *error) {
    const zone *place = &world->zones.items[index];
    uint32_t indexed = 0;
    seeker job;
    finder_init(&job.find, world, false, seek);
    for (job.wanted = 0; job.wanted < place->seats.count; job.wanted++) {
        const seat *spot = &place->seats.items[job.wanted];
        *seat_count += spot->state & SEAT_TAKEN;
        if (!(spot->state & SEAT_INDEXED)) {
            continue;
        }
        indexed++;
        const pcz_box box = node_box_in(world, &world->nodes.items[spot->node], place->frame);
        job.found = false;
        finder_set_region(&job.find, place, &(pcz_box){box.max, box.max}, UINT32_MAX);
        finder_cull(&job.find);
        if (!job.found || job.find.faults) {
            return FAIL(error, PCZ_ERROR_PLUGIN,
                        "zone '%.200s': its index of type '%s' cannot find the node with id %llu",
                        zone_label(place), place->index->type->info.name,
                        (unsigned long long)spot->id);
        }
    }
    REQUIRE(indexed == place->indexed_count, "zone", index);
    TRY(check_for_extra_slots(world, place, error));
    REQUIRE((place->volume != NULL) == (place->volume_leaf != NONE), "zone", index);
    for (uint32_t i = 0; i < place->gates.count; i++) {
        const gate *door = &world->gates.items[place->gates.items[i].gate];
        REQUIRE(door->zone == index && (world->sides.items[door->side].head.state & ALIVE), "zone",
                index);
        REQUIRE(door->target == place->gates.items[i].target &&
                    door->stops == place->gates.items[i].stops,
                "zone", index);
        REQUIRE(!gate_leads_on(door) || zone_is_alive(world, door->target), "zone", index);
    }
    for (uint32_t i = 0; i < place->lights.count; i++) {
        REQUIRE(id_array_has(&world->lights.items[place->lights.items[i].light].zones, index),
                "zone", index);
    }
    return PCZ_OK;
}

pcz_status pcz_world_validate(const pcz_world *world, pcz_error *error) {
    TRY(world_check_readable(world, error));
    if (pool_has_work(&world->nodes) || pool_has_work(&world->zones) ||
        pool_has_work(&world->sides) || pool_has_work(&world->lights)) {
        return FAIL(error, PCZ_ERROR_UNFINISHED, "call pcz_world_update first: edits are pending");
    }
    uint64_t seats_of_nodes = 0;
    uint64_t seats_of_zones = 0;
    for (uint32_t i = 0; i < world->nodes.count; i++) {
        TRY(world->nodes.items[i].head.state & ALIVE ? check_node(world, i, &seats_of_nodes, error)
                                                     : PCZ_OK);
    }
    for (uint32_t i = 0; i < world->sides.count; i++) {
        TRY(world->sides.items[i].head.state & ALIVE ? check_side(world, i, error) : PCZ_OK);
    }
    for (uint32_t i = 0; i < world->zones.count; i++) {
        TRY(zone_is_alive(world, i) ? check_zone(world, i, &seats_of_zones, error) : PCZ_OK);
    }
    REQUIRE(seats_of_nodes == seats_of_zones, "world", 0u);
    return PCZ_OK;
}
