#include "scenes.h"

doorway doorway_at(double z, double min_x, double max_x) {
    return (doorway){{{min_x, -1, z}, {max_x, -1, z}, {max_x, 1, z}, {min_x, 1, z}}};
}

doorway doorway_reversed(doorway door) {
    return (doorway){{door.corners[3], door.corners[2], door.corners[1], door.corners[0]}};
}

pcz_shape doorway_shape(const doorway *door) {
    return (pcz_shape){.corner_count = 4, .corners = door->corners};
}

static pcz_portal add_named_door(fixture *f, const char *name, pcz_zone front, pcz_zone back,
                                 pcz_node node, doorway door) {
    const pcz_portal_desc desc = {
        .name = name, .zone = front, .target = back, .node = node, .shape = doorway_shape(&door)};
    return add_portal(f, desc);
}

pcz_portal add_door(fixture *f, pcz_zone front, pcz_zone back, doorway door) {
    return add_named_door(f, NULL, front, back, NO_NODE, door);
}

pcz_box hall_room(uint32_t index) {
    return box_round(v3(0, 0, 5 - 10.0 * index), v3(5, 2, 5));
}

static hall build_hall_with(fixture *f, pcz_node node, pcz_node carrier) {
    static const char *const names[] = {"A", "B", "C", "D"};
    pcz_zone rooms[4];
    for (uint32_t i = 0; i < 4; i++) {
        const pcz_volume volume = {.kind = PCZ_VOLUME_BOX, .node = node, .box = hall_room(i)};
        rooms[i] =
            add_zone(f, (pcz_zone_desc){.name = names[i], .volume = volume, .carrier = carrier});
    }
    hall h = {.a = rooms[0], .b = rooms[1], .c = rooms[2], .d = rooms[3]};
    h.ab = add_named_door(f, "AB", h.a, h.b, node, doorway_at(0, -1, 1));
    h.bc = add_named_door(f, "BC", h.b, h.c, node, doorway_at(-10, -1, 1));
    h.cd = add_named_door(f, "CD", h.c, h.d, node, doorway_at(-20, -1, 1));
    return h;
}

hall build_hall(fixture *f) {
    return build_hall_with(f, NO_NODE, NO_NODE);
}

hall build_hall_on(fixture *f, pcz_node node) {
    return build_hall_with(f, node, NO_NODE);
}

hall build_carried_hall(fixture *f, pcz_node carrier) {
    return build_hall_with(f, NO_NODE, carrier);
}

const pcz_visible *look_down_hall(fixture *f, const hall *h) {
    return look(f, h->a, v3(0, 0, 5), AHEAD);
}

twin build_twin(fixture *f, bool left_first) {
    twin t = {0};
    t.a = add_room(f, "A", hall_room(0));
    t.b = add_room(f, "B", hall_room(1));
    t.c = add_room(f, "C", hall_room(2));
    if (left_first) {
        t.left = add_door(f, t.a, t.b, doorway_at(0, -3, -2));
    }
    t.right = add_door(f, t.a, t.b, doorway_at(0, 2, 3));
    if (!left_first) {
        t.left = add_door(f, t.a, t.b, doorway_at(0, -3, -2));
    }
    t.bc = add_door(f, t.b, t.c, doorway_at(-10, 2, 3));
    return t;
}

static house build_house(fixture *f, const char *name, double z) {
    house h = {.carrier = add_node(f, (pcz_node_desc){.position = {0, 0, z}})};
    const pcz_volume volume = {.kind = PCZ_VOLUME_BOX, .box = {{-3, -2, -3}, {3, 2, 3}}};
    h.zone = add_zone(f, (pcz_zone_desc){.name = name, .volume = volume, .carrier = h.carrier});
    h.front = add_named_door(f, NULL, outdoors(f), h.zone, h.carrier, doorway_at(3, -1, 1));
    h.back = add_named_door(f, NULL, outdoors(f), h.zone, h.carrier,
                            doorway_reversed(doorway_at(-3, -1, 1)));
    return h;
}

town build_town(fixture *f) {
    town t = {.outdoors = outdoors(f)};
    t.first = build_house(f, "H1", 0);
    t.second = build_house(f, "H2", -10);
    return t;
}

corridor build_corridor(fixture *f, uint32_t length, bool carried) {
    corridor c = {.start = {0, 0, -0.5}, .end = {0, 0, 0.5 - length}};
    for (uint32_t i = 0; i < length; i++) {
        const pcz_node carrier = carried ? add_node(f, (pcz_node_desc){0}) : NO_NODE;
        const pcz_zone room = add_zone(f, (pcz_zone_desc){.carrier = carrier});
        if (i == 0) {
            c.first = room;
        } else {
            add_door(f, c.last, room, doorway_at(-(double)i, -1, 1));
        }
        c.last = room;
    }
    return c;
}

static const float hill_heights[9] = {[4] = 1};

const pcz_option hill_options[4] = {
    {"heights", PCZ_OPTION_BYTES, .bytes = hill_heights, .byte_count = sizeof hill_heights},
    {"format", PCZ_OPTION_STRING, .string = "f32"},
    {"columns", PCZ_OPTION_INTEGER, .integer = 3},
    {"rows", PCZ_OPTION_INTEGER, .integer = 3}};

pcz_zone add_hill(fixture *f, pcz_zone_desc desc) {
    desc.type = "terrain";
    desc.options = hill_options;
    desc.option_count = COUNT_OF(hill_options);
    return add_zone(f, desc);
}

void add_opening(fixture *f, pcz_zone from, pcz_zone to, pcz_vec3 start, pcz_vec3 end) {
    const pcz_vec3 corners[] = {start, end, {end.x, 4, end.z}, {start.x, 4, start.z}};
    add_portal(f, (pcz_portal_desc){.zone = from,
                                    .target = to,
                                    .shape = {.corners = corners, .corner_count = 4}});
}
