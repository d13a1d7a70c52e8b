/* The invariant checker. */
#include "index/items.h"
#include "index/search.h"
#include "portal/side.h"
#include "trace/warp.h"
#include "world/frame.h"
#include "world/gates.h"
#include "world/handle.h"

#define REQUIRE(condition, kind, index)                                                            \
    TRY((condition)                                                                                \
            ? PCZ_OK                                                                               \
            : FAIL(error, PCZ_ERROR_INTERNAL, "%s %u breaks: %s", kind, index, #condition))

static bool holds_slot(const pcz_world *world, uint32_t index, uint32_t zone_number,
                       uint32_t slot) {
    if (!zone_is_alive(world, zone_number) || slot >= world->zones.items[zone_number].slots.count) {
        return false;
    }
    const node_record *node = &world->nodes.items[index];
    const zone_slot *held = &world->zones.items[zone_number].slots.items[slot];
    return held->node == index && held->id == node_id(world, node) &&
           held->generation == node->head.generation && held->state == slot_state_of(node);
}

static uint32_t times_touched(const pcz_world *world, const node_record *node,
                              uint32_t zone_number) {
    uint32_t count = node->home == zone_number;
    for (uint32_t at = node->first_visit; at != NONE; at = world->visits.items[at].next) {
        count += world->visits.items[at].zone == zone_number;
    }
    return count;
}

/* Whether it touches every zone that it plainly reaches from this one. */
static bool visits_are_closed(const pcz_world *world, const node_record *node, uint32_t index) {
    if (!node_is_indexed(node) || (node_flags(node) & PCZ_NODE_NO_VISITS)) {
        return true;
    }
    const zone_record *zone = &world->zones.items[index];
    const pcz_box box = node_box_in(world, node, zone->frame);
    EACH_GATE (world, &zone->gates, &all_space, gate) {
        const pcz_box inner = box_grown(box, -gate->opening.tolerance);
        if (gate_leads_on(gate) && !box_is_empty(&inner) &&
            opening_meets_box(&gate->opening, &inner) &&
            times_touched(world, node, gate->target) == 0) {
            return false;
        }
    }
    return true;
}

static pcz_status check_rig(const pcz_world *world, uint32_t index, pcz_error *error) {
    const node_record *node = &world->nodes.items[index];
    const rig_record *rig = rig_of(world, index);
    REQUIRE(!(rig->state & RIG_STALE) && node->turn != NONE, "node", index);
    REQUIRE(world->frames.items[rig->frame].head.state & ALIVE, "node", index);
    if (rig->parent == NONE) {
        REQUIRE(rig->frame == node_frame(world, node) && rig->base == rig->frame, "node", index);
    } else {
        REQUIRE(world->nodes.items[rig->parent].head.state & ALIVE, "node", index);
        REQUIRE(rig->beyond != NONE ? warp_of_side(world, rig->beyond) != NULL
                                    : rig->frame == anchor_of(world, rig->parent).frame,
                "node", index);
    }
    for (uint32_t at = rig->first_child; at != NONE; at = rig_of(world, at)->next) {
        REQUIRE(rig_of(world, at)->parent == index, "node", index);
    }
    const pcz_transform to_world = node_to_world(world, index);
    const pcz_vec3 posed = affine_point(&to_world, rig->tracking_point);
    const pcz_vec3 kept = frame_point(world, node_frame(world, node), WORLD_FRAME, node->position);
    const double size = 1 + vec_magnitude(posed) + vec_magnitude(node->position) +
                        vec_magnitude(to_world.origin) +
                        vec_magnitude(frame_world(world, rig->frame)->origin);
    REQUIRE(vec_distance(posed, kept) <= 1e-9 * size, "node", index);
    if (rig->point_leaf != NONE) {
        const box_tree_branch *leaf =
            box_tree_leaf(&world->zones.items[node->home].point_tree, rig->point_leaf);
        REQUIRE(leaf->value == index && box_holds(&leaf->box, node->position), "node", index);
    }
    return PCZ_OK;
}

static pcz_status check_node(const pcz_world *world, uint32_t index, uint64_t *slot_count,
                             pcz_error *error) {
    const node_record *node = &world->nodes.items[index];
    REQUIRE(node->edit == NONE && !(node->head.state & NODE_PENDING), "node", index);
    REQUIRE(holds_slot(world, index, node->home, node->slot), "node", index);
    REQUIRE(zone_admits(world, node->home, index), "node", index);
    REQUIRE(visits_are_closed(world, node, node->home), "node", index);
    ++*slot_count;
    for (uint32_t at = node->first_visit; at != NONE; at = world->visits.items[at].next) {
        const zone_visit *visit = &world->visits.items[at];
        REQUIRE(holds_slot(world, index, visit->zone, visit->slot), "node", index);
        REQUIRE(times_touched(world, node, visit->zone) == 1, "node", index);
        REQUIRE(visits_are_closed(world, node, visit->zone), "node", index);
        ++*slot_count;
    }
    return node->rig != NONE ? check_rig(world, index, error) : PCZ_OK;
}

static pcz_status check_side(const pcz_world *world, uint32_t index, pcz_error *error) {
    const portal_side *side = &world->sides.items[index];
    REQUIRE(zone_is_alive(world, side->zone) && side->first_gate != NONE, "side", index);
    REQUIRE(side->target == NONE || zone_is_alive(world, side->target), "side", index);
    if (side->twin != NONE) {
        const portal_side *twin = &world->sides.items[side->twin];
        REQUIRE((twin->head.state & ALIVE) && twin->twin == index, "side", index);
        REQUIRE(twin->zone == side->target, "side", index);
        REQUIRE(side_is_warp(side) || twin->mount.node == side->mount.node, "side", index);
        REQUIRE(twin->openness == side->openness && twin->blocks == side->blocks, "side", index);
    }
    const anchor fixed = anchor_of(world, side->mount.node);
    for (uint32_t at = side->first_gate; at != NONE; at = world->gates.items[at].next) {
        const placed_portal *gate = &world->gates.items[at];
        const zone_record *zone = &world->zones.items[gate->zone];
        const pcz_transform placement = anchor_in(world, &fixed, zone->frame);
        const pcz_vec3 center = affine_point(&placement, outline_center(&side->mount.shape));
        REQUIRE(gate->side == index && gate->twin == side->twin, "side", index);
        REQUIRE(gate->secondary || gate->target == side->target, "side", index);
        REQUIRE(gate_list_of(world, gate)->items[gate->entry].gate == at, "side", index);
        REQUIRE(vec_distance(center, gate->opening.center) <= gate->opening.tolerance, "side",
                index);
    }
    return PCZ_OK;
}

typedef struct seeker {
    index_search search;
    uint32_t wanted;
    bool found;
} seeker;

static bool seek(index_search *search, const uint32_t *slots, uint32_t count) {
    seeker *job = (seeker *)search;
    for (uint32_t i = 0; i < count; i++) {
        job->found = job->found || slots[i] == job->wanted;
    }
    return !job->found;
}

typedef struct counter {
    index_search search;
    uint64_t count;
} counter;

static bool count_slots(index_search *search, const uint32_t *slots, uint32_t count) {
    (void)slots;
    ((counter *)search)->count += count;
    return true;
}

/* Seeking each item cannot show a slot that comes twice, or one that should have gone. */
static pcz_status check_for_extra_slots(const pcz_world *world, const zone_record *zone,
                                        pcz_error *error) {
    const double reach = 2.0 * PCZ_INDEX_HUGE;
    const pcz_box everywhere = {{-reach, -reach, -reach}, {reach, reach, reach}};
    counter job = {.count = 0};
    search_init(&job.search, world, false, count_slots);
    search_set_region(&job.search, zone, &everywhere, UINT32_MAX);
    search_cull(&job.search);
    if (job.search.faults || job.count != zone->indexed_count) {
        return FAIL(error, PCZ_ERROR_PLUGIN,
                    "zone '%.200s': its index of type '%s' does not list its %u nodes once each",
                    zone_label(zone), zone->index->type->info.name, zone->indexed_count);
    }
    return PCZ_OK;
}

static pcz_status check_zone(const pcz_world *world, uint32_t index, uint64_t *slot_count,
                             pcz_error *error) {
    const zone_record *zone = &world->zones.items[index];
    uint32_t indexed = 0;
    seeker job;
    search_init(&job.search, world, false, seek);
    for (job.wanted = 0; job.wanted < zone->slots.count; job.wanted++) {
        const zone_slot *held = &zone->slots.items[job.wanted];
        *slot_count += held->state & SLOT_TAKEN;
        if (!(held->state & SLOT_INDEXED)) {
            continue;
        }
        indexed++;
        const pcz_box box = node_box_in(world, &world->nodes.items[held->node], zone->frame);
        job.found = false;
        search_set_region(&job.search, zone, &(pcz_box){box.max, box.max}, UINT32_MAX);
        search_cull(&job.search);
        if (!job.found || job.search.faults) {
            return FAIL(error, PCZ_ERROR_PLUGIN,
                        "zone '%.200s': its index of type '%s' cannot find the node with id %llu",
                        zone_label(zone), zone->index->type->info.name,
                        (unsigned long long)held->id);
        }
    }
    REQUIRE(indexed == zone->indexed_count, "zone", index);
    TRY(check_for_extra_slots(world, zone, error));
    REQUIRE((zone->volume != NULL) == (zone->volume_leaf != NONE), "zone", index);
    for (uint32_t i = 0; i < zone->gates.count; i++) {
        const placed_portal *gate = &world->gates.items[zone->gates.items[i].gate];
        REQUIRE(gate->zone == index && (world->sides.items[gate->side].head.state & ALIVE), "zone",
                index);
        REQUIRE(gate->target == zone->gates.items[i].target &&
                    gate->stops == zone->gates.items[i].stops,
                "zone", index);
        REQUIRE(!gate_leads_on(gate) || zone_is_alive(world, gate->target), "zone", index);
    }
    for (uint32_t i = 0; i < zone->lights.count; i++) {
        const zone_light *entry = &zone->lights.items[i];
        const light_record *light = &world->lights.items[entry->light];
        REQUIRE(entry->lit < light->zones.count && light->zones.items[entry->lit].zone == index &&
                    light->zones.items[entry->lit].entry == i &&
                    light->paths.items[entry->first_path].zone == index,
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
    uint64_t slots_of_nodes = 0;
    uint64_t slots_of_zones = 0;
    for (uint32_t i = 0; i < world->nodes.count; i++) {
        TRY(world->nodes.items[i].head.state & ALIVE ? check_node(world, i, &slots_of_nodes, error)
                                                     : PCZ_OK);
    }
    for (uint32_t i = 0; i < world->sides.count; i++) {
        TRY(world->sides.items[i].head.state & ALIVE ? check_side(world, i, error) : PCZ_OK);
    }
    for (uint32_t i = 0; i < world->zones.count; i++) {
        TRY(zone_is_alive(world, i) ? check_zone(world, i, &slots_of_zones, error) : PCZ_OK);
    }
    REQUIRE(slots_of_nodes == slots_of_zones, "world", 0u);
    return PCZ_OK;
}
