#include "scene/edit.h"
#include "scene/frame.h"
#include "scene/gates.h"
#include "world/update.h"

static void place_volume(pcz_world *world, uint32_t index, const anchor *fixed) {
    zone *place = &world->zones.items[index];
    volume *space = place->volume;
    if (space->desc.kind == PCZ_VOLUME_ENCLOSURE) {
        space->bounds = box_of_floats(&rig_of(world, place->set.volume_node)->bounds);
    }
    const pcz_transform to_frame = anchor_in(world, fixed, place->frame);
    const pcz_transform to_world = anchor_in(world, fixed, WORLD_FRAME);
    const pcz_box own = box_is_empty(&space->bounds) ? (pcz_box){0} : space->bounds;
    const pcz_vec3 size = vec_sub(own.max, own.min);
    place->to_volume = affine_inverse(&to_frame);
    place->bounds = affine_box(&to_world, &own);
    place->size = size.x * size.y * size.z * fabs(affine_determinant(&to_world));

    /* The gaps between the volume and its portals belong to the zone too. */
    pcz_box reach = place->bounds;
    if (place->gates.count > 0) {
        reach = box_union(reach, frame_box(world, place->frame, WORLD_FRAME, gates_bounds(place)));
    }
    if (place->volume_leaf == NONE) {
        place->volume_leaf = box_tree_insert(&world->volumes, &reach, index);
    } else {
        box_tree_move(&world->volumes, place->volume_leaf, &reach);
    }
}

static bool publish_volume(pcz_world *world, uint32_t index) {
    zone *place = &world->zones.items[index];
    const anchor fixed = anchor_of(world, place->set.volume_node);
    const uint32_t ref = ref_make(REF_ZONE, index);
    if (place->set.volume && !(box_tree_reserve(&world->allocator, &world->volumes, 1) &&
                               frames_watch(world, fixed.frame, WORLD_FRAME, ref) &&
                               frames_watch(world, place->frame, WORLD_FRAME, ref))) {
        return false;
    }
    if (place->volume != place->set.volume) {
        volume_destroy(&world->allocator, place->volume);
        place->volume = place->set.volume;
    }
    if (place->volume) {
        place_volume(world, index, &fixed);
    } else if (place->volume_leaf != NONE) {
        box_tree_remove(&world->volumes, place->volume_leaf);
        place->volume_leaf = NONE;
    }
    return true;
}

static bool retrace_outer_portals(pcz_world *world, zone *place) {
    EACH_GATE (world, place, box_test_any, NULL, door) {
        if ((world->sides.items[door->side].flags & PCZ_PORTAL_OUTER) &&
            !id_set_add(&world->allocator, &world->unresolved, side_inner(world, door->side))) {
            return false;
        }
    }
    state_clear(&place->head, ZONE_REWIRED);
    return true;
}

static bool publish_zone(pcz_world *world, uint32_t index) {
    zone *place = &world->zones.items[index];
    if (!publish_volume(world, index) ||
        ((place->head.state & ZONE_REWIRED) && !retrace_outer_portals(world, place))) {
        return false;
    }
    if ((place->flags ^ place->set.flags) & PCZ_ZONE_SKY) {
        lights_note_sky(world);
    }
    place->flags = place->set.flags;
    place->priority = place->set.priority;
    place->head.state |= PUBLISHED;
    if (!(place->head.state & ALIVE)) {
        lights_note_zone(world, place);
        for (uint32_t slot = 0; slot < place->seats.count; slot++) {
            if (place->seats.items[slot].state & SEAT_TAKEN) {
                ref_queue(world, ref_make(REF_NODE, place->seats.items[slot].node));
            }
        }
    }
    return true;
}

pcz_status update_zones(pcz_world *world) {
    if (pool_has_work(&world->zones)) {
        refs_queue(world, &world->spanners, REF_NODE);
    }
    for (; pool_has_work(&world->zones); pool_served(&world->zones)) {
        if (!publish_zone(world, pool_next(&world->zones))) {
            return FAIL_MEMORY(&world->error);
        }
    }
    for (uint32_t i = 0; i < world->relocations.count; i++) {
        for (uint32_t index = 0; index < world->zones.count; index++) {
            if (zone_is_alive(world, index)) {
                wake_for_relocation(world, index, &world->relocations.items[i]);
            }
        }
    }
    world->relocations.count = 0;
    return PCZ_OK;
}
