/* Doors, as Doom 3's idDoor and The Dark Mod's CFrobDoor start. */
#include "io/idtech/entity.h"

#define DOOR_MARGIN 2.0 /* a leaf may stand this far from its portal */
#define DEFAULT_LIP 8.0 /* of a sliding door, that still shows when it is open */

enum { SLIDES_UP = -1, SLIDES_DOWN = -2 };

static bool is_sliding_door(const map_reader *r) {
    const char *kind = entity_text(r, "classname");
    return kind && span_starts_with(span_of(kind), "func_door");
}

bool entity_slides_by_angle(const map_reader *r) {
    return is_sliding_door(r) && !entity_text(r, "movedir");
}

pcz_box map_portal_box(const void *doc, uint32_t index) {
    const pcz_shape *shape = &((const document *)doc)->portals.items[index].desc.shape;
    return points_bounds(shape->corners, shape->corner_count);
}

static pcz_status slide_open(const map_reader *r, doc_node *door, pcz_box leaf) {
    double degrees = 0, lip = DEFAULT_LIP;
    TRY(entity_number(r, entity_slides_by_angle(r) ? "angle" : "movedir", &degrees));
    TRY(entity_number(r, "lip", &lip));
    const pcz_vec3 way = degrees == SLIDES_UP ? UP
                         : degrees == SLIDES_DOWN
                             ? vec_scale(UP, -1)
                             : (pcz_vec3){cos(degrees * PI / 180), sin(degrees * PI / 180), 0};
    door->desc.position = vec_along(door->desc.position, way, 2 * box_reach(leaf, way) - lip);
    return PCZ_OK;
}

/* The engine shuts any portal that a door touches. Asking for the portal's middle keeps a hatch or
 * a drawer from blacking out a larger opening beside it. Of a pair, either can hold it open. */
pcz_status entity_hang_door(const map_reader *r, doc_node *door) {
    const pcz_transform transform = node_desc_transform(&door->desc);
    const pcz_box leaf = affine_box(&transform, &door->mesh->bounds);
    const pcz_box reach = box_grown(leaf, DOOR_MARGIN);
    pcz_vec3 ajar = {0};
    TRY(entity_vector(r, "start_rotate", &ajar));
    const bool is_open = r->open_doors || entity_flag(r, "open") || entity_flag(r, "start_open") ||
                         entity_flag(r, "transparent") || entity_flag(r, "hide") ||
                         !vec_is_zero(ajar);
    tree_search search;
    tree_search_begin(&search, &r->portals, reach);
    for (uint32_t index = 0; tree_search_next(&search, &index);) {
        const pcz_box opening = map_portal_box(r->doc, index);
        doc_portal *portal = &r->doc->portals.items[index];
        const bool covers = box_holds(&reach, box_center(&opening));
        r->held_open[index] = r->held_open[index] || (is_open && box_meets(&reach, &opening));
        portal->openness = r->held_open[index] ? 1 : covers ? 0 : portal->openness;
        if (covers && json_object_set_new(r->keys, "pcz_portal", json_string(portal->desc.name))) {
            return FAIL_MEMORY(r->doc->error);
        }
    }
    return is_sliding_door(r) && entity_flag(r, "start_open") ? slide_open(r, door, leaf) : PCZ_OK;
}
