/* A house of two storeys with a lift, built in its own coordinates and placed in the street. */
#include "game.h"

static pcz_node add_thing(game *g, const char *name, pcz_node parent, pcz_vec3 position) {
    thing *made = &g->things[g->thing_count];
    made->name = name;
    const pcz_node_desc desc = {.id = g->thing_count++,
                                .parent = parent,
                                .position = position,
                                .bounds = {{-0.3, -0.5, -0.3}, {0.3, 0.5, 0.3}}};
    check(g, pcz_node_create(g->world, &desc, &made->node));
    return made->node;
}

static pcz_zone add_room(game *g, const char *name, pcz_node carrier, pcz_box box) {
    pcz_zone room = {0};
    const pcz_zone_desc desc = {name, .volume = {PCZ_VOLUME_BOX, .box = box}, .carrier = carrier};
    check(g, pcz_zone_create(g->world, &desc, &room));
    return room;
}

/* A door in the wall at the -Z end of `room`, or with a `facing` of -1, at its +Z end. With no
 * `target` it leads to whatever is outside. */
static pcz_portal add_door(game *g, pcz_zone room, pcz_zone target, double y, double z,
                           double facing) {
    const pcz_vec3 corners[] = {
        {-facing, y, z}, {facing, y, z}, {facing, y + 2.2, z}, {-facing, y + 2.2, z}};
    const pcz_portal_desc desc = {.zone = room,
                                  .target = target,
                                  .shape = {.corners = corners, .corner_count = 4},
                                  .flags = target.bits ? 0 : PCZ_PORTAL_OUTER};
    pcz_portal door = {0};
    check(g, pcz_portal_create(g->world, &desc, &door));
    return door;
}

void build_level(game *g) {
    const pcz_zone outside = {0};
    const pcz_node_desc house = {.position = {100, 0, 40},
                                 .rotation = {0, 0.38268343, 0, 0.92387953},
                                 .flags = PCZ_NODE_ANCHORED | PCZ_NODE_QUIET};
    check(g, pcz_node_create(g->world, &house, &g->house));
    const pcz_zone lobby = add_room(g, "lobby", g->house, (pcz_box){{-4, 0, -8}, {4, STOREY, 0}});
    const pcz_zone loft =
        add_room(g, "loft", g->house, (pcz_box){{-4, STOREY, -8}, {4, 2 * STOREY, 0}});
    const pcz_zone shaft =
        add_room(g, "shaft", g->house, (pcz_box){{-2, -1, -11}, {2, 2 * STOREY, -8}});
    g->front_door = add_door(g, lobby, outside, 0, 0, -1);
    add_door(g, lobby, shaft, 0, -8, 1);
    add_door(g, loft, shaft, STOREY, -8, 1);
    check(g, pcz_portal_set_openness(g->world, g->front_door, 0));

    const pcz_node_desc lift = {
        .parent = g->house, .zone = shaft, .position = {0, 0, LIFT_Z}, .flags = PCZ_NODE_QUIET};
    check(g, pcz_node_create(g->world, &lift, &g->lift));
    add_door(g, add_room(g, "lift", g->lift, (pcz_box){{-1.2, 0, -1.2}, {1.2, 2.5, 1.2}}), outside,
             0, 1.2, -1);

    g->player = add_thing(g, "player", (pcz_node){0}, (pcz_vec3){104, 1, 44});
    add_thing(g, "vase", g->house, (pcz_vec3){0, 1, -4});
    add_thing(g, "ghost", g->house, (pcz_vec3){0, STOREY + 1, -2});
    check(g, pcz_world_update(g->world, NULL));
}
