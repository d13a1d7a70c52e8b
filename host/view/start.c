/* The zones that a view starts in: that of the eye, and any that it is asked for. */
#include "trace/start.h"
#include "trace/locate.h"
#include "view/view.h"
#include "world/handle.h"

static bool start_everywhere(portal_walk *walk) {
    for (uint32_t i = 0; i < walk->world->zones.count; i++) {
        if ((walk->world->zones.items[i].head.state & PUBLISHED) && !walk_start(walk, i)) {
            return false;
        }
    }
    return true;
}

/* Parallel rays also start in zones that are only next door, behind a wall. */
static bool start_across_slab(portal_walk *walk, uint32_t start) {
    const pcz_world *world = walk->world;
    const pcz_transform slab = walk->lenses.items[walk->first_lens].slab;
    const pcz_box bounds = affine_cube_bounds(&slab);
    bool enclosed = !world->zones.items[start].volume;
    EACH_LEAF (&world->volumes, &bounds, index) {
        const zone_record *zone = &world->zones.items[index];
        enclosed = enclosed || zone_encloses_cube(world, zone, &slab);
        if (zone_meets_cube(world, zone, &slab) && !walk_start(walk, index)) {
            return false;
        }
    }
    return enclosed || walk_start(walk, DEFAULT_ZONE);
}

bool view_start(portal_walk *walk, const pcz_view_desc *desc, eye_zones eye) {
    if ((eye.given != NONE && !walk_start(walk, eye.given)) || !walk_start(walk, eye.found)) {
        return false;
    }
    if ((desc->flags & PCZ_VIEW_NO_PORTALS) ||
        (eye.lost && (desc->flags & PCZ_VIEW_ALL_WHEN_LOST))) {
        return start_everywhere(walk);
    }
    for (uint32_t i = 0; i < desc->zone_count; i++) {
        if (!walk_start(walk, handle_index(desc->zones[i].bits))) {
            return false;
        }
    }
    const walk_lens *lens = &walk->lenses.items[walk->first_lens];
    const bool cuts_walls =
        lens->z_near > 0 &&
        !(eye.given != NONE && start_is_in_wall(walk->world, eye.given, lens->eye));
    return (lens->parallel ? start_across_slab(walk, eye.found)
                           : !cuts_walls || view_start_at_near_plane(walk, eye.found)) &&
           walk_start_at_doorways(walk);
}
