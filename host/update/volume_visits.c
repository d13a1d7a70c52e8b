/* The zones that a node is in whatever the portals say: those whose volumes its bounds meet, and
 * the outdoors if they reach past every volume. */
#include "geom/cover.h"
#include "trace/locate.h"
#include "update/tracking.h"
#include "world/frame.h"
#include "world/gates.h"

static bool touch_once(pcz_world *world, uint32_t index) {
    return world->zones.items[index].mark == world->mark || visits_touch(world, index);
}

/* Space that no volume holds is the default zone's, or that of any other zone with no volume. Of
 * those, only the ones that the home opens on are known to be next to it. */
static bool touch_outdoors(pcz_world *world, const zone_record *home) {
    for (uint32_t at = 0, beyond; (beyond = gates_next_outdoors(world, home, &at)) != NONE;) {
        if (zone_is_alive(world, beyond) && !touch_once(world, beyond)) {
            return false;
        }
    }
    return touch_once(world, DEFAULT_ZONE);
}

/* The volumes of a building may all overshoot its outer wall, so only one that holds the whole of
 * the home, as a hangar does, keeps that wall indoors. */
static bool can_cover(const zone_record *zone, const zone_record *home, uint32_t flags) {
    return !(flags & PCZ_NODE_OUTER_WALL) ||
           (zone->size > home->size && box_holds(&zone->bounds, box_center(&home->bounds)));
}

bool volume_visits_find(pcz_world *world, const node_record *next) {
    const zone_record *home = &world->zones.items[next->home];
    const pcz_box box = node_box(next);
    const pcz_box bounds = frame_box(world, home->frame, WORLD_FRAME, box);
    box_cover cover;
    cover_begin(&cover, &box);
    EACH_LEAF (&world->volumes, &bounds, index) {
        const zone_record *zone = &world->zones.items[index];
        const pcz_transform change = frame_change(world, home->frame, zone->frame);
        const pcz_transform to_volume = affine_compose(&zone->to_volume, &change);
        const pcz_transform roomy = affine_of_box(box_grown(box, zone->slop));
        const pcz_transform cube = affine_compose(&to_volume, &roomy);
        if (!volume_meets_cube(zone->volume, &cube)) {
            continue;
        }
        if (!touch_once(world, index)) {
            return false;
        }
        if (can_cover(zone, home, node_flags(next))) {
            cover_add(&cover, zone->volume, &to_volume);
        }
    }
    /* Outside a plane tree is solid, from which nothing is seen. */
    const bool can_tell =
        (home->volume && !zone_is_exact(home)) || (node_flags(next) & PCZ_NODE_OUTER_WALL);
    const bool is_outdoors = next->home == DEFAULT_ZONE && !home->volume;
    return !can_tell || is_outdoors || cover_is_whole(&cover) || touch_outdoors(world, home);
}

/* A leaf only says whom to wake when a volume changes, so one that has moved gets ample room. */
void volume_visitor_move(pcz_world *world, uint32_t index, const node_record *next) {
    rig_record *rig = rig_of(world, index);
    box_tree *tree = &world->volume_visitors;
    const bool visits = next && (node_flags(next) & NODE_BY_VOLUME_FLAGS);
    pcz_box bounds = visits ? node_box_in(world, next, WORLD_FRAME) : box_nothing();
    if (rig->visitor_leaf != NONE) {
        if (visits && box_encloses(&box_tree_leaf(tree, rig->visitor_leaf)->box, &bounds)) {
            return;
        }
        box_tree_remove(tree, rig->visitor_leaf);
        if (visits && !box_is_unbounded(&bounds)) {
            bounds = box_grown(bounds, 3 * box_diagonal(bounds));
        }
    }
    rig->visitor_leaf = visits ? box_tree_insert(tree, &bounds, index) : NONE;
}
