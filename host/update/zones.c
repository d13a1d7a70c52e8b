#include "portal/side.h"
#include "trace/locate.h"
#include "update/update.h"
#include "world/frame.h"
#include "world/gates.h"

/* How sloppy a volume may be, as a share of its least half size. */
#define SLOP 0.05

static double slop_of(const zone_record *zone, const pcz_box *own, const pcz_transform *to_world) {
    const pcz_vec3 half =
        vec_mul(box_half_size(own), (pcz_vec3){vec_length(to_world->x), vec_length(to_world->y),
                                               vec_length(to_world->z)});
    const double least = lesser(lesser(half.x, half.y), half.z);
    return zone->volume->desc.kind == PCZ_VOLUME_TREE || least >= FAR_AWAY / 64 ? 0 : SLOP * least;
}

static void wake_volume_visitors(pcz_world *world, const zone_record *zone) {
    if (zone->volume_leaf == NONE) {
        return;
    }
    const pcz_box *reach = &box_tree_leaf(&world->volumes, zone->volume_leaf)->box;
    EACH_LEAF (&world->volume_visitors, reach, index) {
        ref_queue(world, ref_make(REF_NODE, index));
    }
}

/* Which outdoors a node visits depends on its home's volume and doors, however far away. */
static void wake_own_visitors(pcz_world *world, const zone_record *zone) {
    for (uint32_t slot = 0; world->volume_visitors.leaf_count > 0 && slot < zone->slots.count;
         slot++) {
        const zone_slot *held = &zone->slots.items[slot];
        if ((held->state & SLOT_TAKEN) &&
            (node_flags(&world->nodes.items[held->node]) & NODE_BY_VOLUME_FLAGS)) {
            ref_queue(world, ref_make(REF_NODE, held->node));
        }
    }
}

void zone_note_outdoors(pcz_world *world, uint32_t index) {
    zone_record *zone = &world->zones.items[index];
    if (world->volume_visitors.leaf_count > 0 && (index != DEFAULT_ZONE || zone->set.volume)) {
        zone->head.state |= ZONE_NEW_OUTDOORS;
        ref_queue(world, ref_make(REF_ZONE, index));
    }
}

/* For a zone that gains its volume, or loses it. */
static void tell_neighbours(pcz_world *world, uint32_t index) {
    ID_SET_EACH (&world->zones.items[index].set.sides, side) {
        const portal_side *sides = world->sides.items;
        const uint32_t both[] = {side, sides[side].twin};
        for (int i = 0; i < 2 && both[i] != NONE; i++) {
            for (uint32_t at = sides[both[i]].first_gate; at != NONE;
                 at = world->gates.items[at].next) {
                if (world->gates.items[at].target == index) {
                    zone_note_outdoors(world, world->gates.items[at].zone);
                }
            }
        }
    }
}

/* Finds a box in which a node can move with no test of volumes. In a plain room it is the room. */
static void find_safe_box(pcz_world *world, zone_record *zone) {
    zone->safe = zone->flags & PCZ_ZONE_ROUGH_VOLUME ? box_everything() : box_nothing();
    if (zone->volume && !zone->has_nested && box_is_empty(&zone->safe) &&
        !box_is_empty(&zone->volume->bounds)) {
        const pcz_transform to_frame = affine_inverse(&zone->to_volume);
        const pcz_box box = affine_box(&to_frame, &zone->volume->bounds);
        const pcz_box inside = box_grown(box, -1e-6 * vec_magnitude(box_half_size(&box)));
        const pcz_transform own = affine_of_box(inside);
        const pcz_transform cube = affine_compose(&zone->to_volume, &own);
        zone->safe = volume_encloses_cube(zone->volume, &cube) ? inside : zone->safe;
    }
    gates_find_clear_box(world, zone);
}

/* A neighbour's `has_nested` is not cleared when this zone moves away. That only costs speed. */
static void find_nesting(pcz_world *world, zone_record *zone) {
    zone->has_nested = false;
    EACH_LEAF (&world->volumes, &zone->bounds, index) {
        zone_record *other = &world->zones.items[index];
        if (other == zone || !box_meets(&other->bounds, &zone->bounds)) {
            continue;
        }
        zone->has_nested = zone->has_nested || zone_is_nested(other, zone);
        if (!other->has_nested && zone_is_nested(zone, other)) {
            other->has_nested = true;
            find_safe_box(world, other);
        }
    }
}

/* Whether it has only gone along with the zone that its carrier stands in, so that the same zones
 * are round it and in it as before. Asking again would cost the square of the depth of nesting. */
static bool only_rides(const pcz_world *world, const zone_record *zone) {
    const frame_record *own = &world->frames.items[zone->frame];
    if (zone->frame == WORLD_FRAME || !(world->nodes.items[own->carrier].head.state & ALIVE)) {
        return false;
    }
    const uint32_t outer = rig_of(world, own->carrier)->frame;
    const pcz_vec3 probe = {0.6, 0.8, 1}; /* on no axis, so that a turn shows too */
    return outer != WORLD_FRAME && own->moved_in == world->round &&
           vec_distance(frame_previous_point(world, zone->frame, outer, probe),
                        frame_point(world, zone->frame, outer, probe)) < 1e-6 * zone->slop;
}

static void place_volume(pcz_world *world, uint32_t index, const anchor *fixed) {
    zone_record *zone = &world->zones.items[index];
    zone_volume *volume = zone->volume;
    if (volume->desc.kind == PCZ_VOLUME_ENCLOSURE) {
        volume->bounds =
            box_of_floats(&turn_of(world, &world->nodes.items[zone->set.volume_node])->bounds);
    }
    const pcz_transform to_frame = anchor_in(world, fixed, zone->frame);
    const pcz_transform to_world = anchor_in(world, fixed, WORLD_FRAME);
    const pcz_box own = box_is_empty(&volume->bounds) ? (pcz_box){0} : volume->bounds;
    const pcz_vec3 size = vec_sub(own.max, own.min);
    zone->to_volume = affine_inverse(&to_frame);
    zone->bounds = affine_box(&to_world, &own);
    zone->size = size.x * size.y * size.z * fabs(affine_determinant(&to_world));
    zone->slop = slop_of(zone, &own, &to_world);

    /* The gaps between the volume and its portals belong to the zone too. */
    pcz_box reach = box_grown(zone->bounds, zone->slop);
    if (zone->gates.count > 0) {
        reach = box_union(reach, frame_box(world, zone->frame, WORLD_FRAME, gates_bounds(zone)));
    }
    if (zone->volume_leaf == NONE) {
        zone->volume_leaf = box_tree_insert(&world->volumes, &reach, index);
    } else {
        box_tree_move(&world->volumes, zone->volume_leaf, &reach);
    }
}

static bool publish_volume(pcz_world *world, uint32_t index) {
    zone_record *zone = &world->zones.items[index];
    const anchor fixed = anchor_of(world, zone->set.volume_node);
    const uint32_t ref = ref_make(REF_ZONE, index);
    if (zone->set.volume && !(box_tree_reserve(&world->allocator, &world->volumes, 1) &&
                              frames_watch(world, fixed.frame, WORLD_FRAME, ref) &&
                              frames_watch(world, zone->frame, WORLD_FRAME, ref))) {
        return false;
    }
    wake_volume_visitors(world, zone);
    const pcz_transform before = zone->to_volume;
    const pcz_box bounds_before = zone->volume ? zone->volume->bounds : box_nothing();
    const bool is_new = zone->volume != zone->set.volume || zone->priority != zone->set.priority;
    zone->priority = zone->set.priority;
    if ((zone->head.state & PUBLISHED) && !zone->volume != !zone->set.volume) {
        tell_neighbours(world, index);
    }
    if (is_new || ((zone->flags ^ zone->set.flags) & PCZ_ZONE_ROUGH_VOLUME) ||
        (zone->head.state & ZONE_NEW_OUTDOORS)) {
        wake_own_visitors(world, zone);
        state_clear(&zone->head, ZONE_NEW_OUTDOORS);
    }
    if (zone->volume != zone->set.volume) {
        volume_destroy(&world->allocator, zone->volume);
        zone->volume = zone->set.volume;
    }
    if (zone->volume) {
        place_volume(world, index, &fixed);
        if (is_new || !affine_equal(&before, &zone->to_volume) || !only_rides(world, zone)) {
            find_nesting(world, zone);
        }
        wake_volume_visitors(world, zone);
    } else if (zone->volume_leaf != NONE) {
        box_tree_remove(&world->volumes, zone->volume_leaf);
        zone->volume_leaf = NONE;
    }
    if (is_new || !affine_equal(&before, &zone->to_volume) ||
        (zone->volume && !box_equal(bounds_before, zone->volume->bounds))) {
        lights_note_volume(world, zone);
    }
    return true;
}

static bool note_bounds(pcz_world *world, uint32_t index) {
    const zone_record *zone = &world->zones.items[index];
    if ((zone->head.state & ALIVE) &&
        (!zone->volume || (zone->set.flags & PCZ_ZONE_ROUGH_VOLUME))) {
        return id_set_add(&world->allocator, &world->boundless_zones, index);
    }
    id_set_remove(&world->boundless_zones, index);
    return true;
}

static bool publish_zone(pcz_world *world, uint32_t index) {
    zone_record *zone = &world->zones.items[index];
    if (!publish_volume(world, index) || !note_bounds(world, index) ||
        !lights_note_zone(world, index)) {
        return false;
    }
    zone->flags = zone->set.flags;
    find_safe_box(world, zone);
    zone->head.state |= PUBLISHED;
    if (!(zone->head.state & ALIVE)) {
        for (uint32_t slot = 0; slot < zone->slots.count; slot++) {
            if (zone->slots.items[slot].state & SLOT_TAKEN) {
                world->nodes.items[zone->slots.items[slot].node].head.state |= NODE_RESTATED;
                ref_queue(world, ref_make(REF_NODE, zone->slots.items[slot].node));
            }
        }
    }
    return true;
}

static void relocate_within(pcz_world *world, const pcz_box *region) {
    ID_SET_EACH (&world->boundless_zones, index) {
        wake_for_relocation(world, index, region);
    }
    EACH_LEAF (&world->volumes, region, index) {
        wake_for_relocation(world, index, region);
    }
}

pcz_status update_zones(pcz_world *world) {
    for (; pool_has_work(&world->zones); pool_served(&world->zones)) {
        if (!publish_zone(world, pool_next(&world->zones))) {
            return FAIL_MEMORY(&world->error);
        }
    }
    for (uint32_t i = 0; i < world->relocations.count; i++) {
        relocate_within(world, &world->relocations.items[i]);
    }
    world->relocations.count = 0;
    return PCZ_OK;
}
