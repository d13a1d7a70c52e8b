#include "building.h"

#include <stdio.h>

enum { WEST = 1, EAST = 2, FLOOR = 4, CEILING = 8, NORTH = 16, SOUTH = 32, FACE_COUNT = 6 };

typedef struct room {
    const char *name;
    pcz_vec3 center, half_size;
    unsigned doors;
} room;

static const room SHELL = {"shell", {0, 0, 0}, {30, 20, 30}, WEST | EAST | NORTH | SOUTH};
static const room ROOMS[] = {
    {"south room", {0, 0, 20}, {10, 5, 10}, NORTH | SOUTH},
    {"middle room", {0, 0, 0}, {10, 5, 10}, WEST | EAST | FLOOR | CEILING | NORTH | SOUTH},
    {"north room", {0, 0, -20}, {10, 5, 10}, NORTH | SOUTH},
    {"west room", {-20, 0, 0}, {10, 5, 10}, WEST | EAST},
    {"east room", {20, 0, 0}, {10, 5, 10}, WEST | EAST},
    {"attic", {0, 10, 0}, {10, 5, 10}, FLOOR},
    {"cellar", {0, -50, 0}, {10, 5, 10}, CEILING},
    {"shaft", {0, -25, 0}, {10, 20, 10}, FLOOR | CEILING},
};

/* For each face of a room: the way out, and two half-edges of its door. Going from the first edge
 * to the second is anticlockwise from inside. */
static const struct {
    pcz_vec3 out, first, second;
} FACES[FACE_COUNT] = {
    {{-1, 0, 0}, {0, 5, 0}, {0, 0, 2}}, {{1, 0, 0}, {0, 0, 2}, {0, 5, 0}},
    {{0, -1, 0}, {0, 0, 2}, {2, 0, 0}}, {{0, 1, 0}, {2, 0, 0}, {0, 0, 2}},
    {{0, 0, -1}, {2, 0, 0}, {0, 5, 0}}, {{0, 0, 1}, {0, 5, 0}, {2, 0, 0}},
};

static pcz_vec3 step(pcz_vec3 from, pcz_vec3 by, double times) {
    return (pcz_vec3){from.x + by.x * times, from.y + by.y * times, from.z + by.z * times};
}

static void door_corners(const room *place, unsigned face, bool from_outside, pcz_vec3 corners[4]) {
    const pcz_vec3 out = FACES[face].out;
    const pcz_vec3 half = place->half_size;
    const pcz_vec3 middle =
        step(place->center, (pcz_vec3){out.x * half.x, out.y * half.y, out.z * half.z}, 1);
    for (unsigned i = 0; i < 4; i++) {
        const pcz_vec3 edge = step(middle, FACES[face].first, i == 1 || i == 2 ? 1 : -1);
        corners[from_outside ? 3 - i : i] = step(edge, FACES[face].second, i >= 2 ? 1 : -1);
    }
}

/* With no target, each is a half that waits to be linked. */
static pcz_status add_doors(pcz_world *world, pcz_node building, const room *place, pcz_zone zone) {
    pcz_status status = PCZ_OK;
    for (unsigned face = 0; face < FACE_COUNT && status == PCZ_OK; face++) {
        if (place->doors & 1u << face) {
            pcz_vec3 corners[4];
            door_corners(place, face, place == &SHELL, corners);
            const pcz_portal_desc half = {
                .zone = zone, .node = building, .shape = {.corner_count = 4, .corners = corners}};
            status = pcz_portal_create(world, &half, NULL);
        }
    }
    return status;
}

static pcz_status add_room(pcz_world *world, pcz_node building, const char *prefix,
                           const room *place, uint64_t crate_id) {
    char name[64];
    snprintf(name, sizeof name, "%s/%s", prefix, place->name);
    const pcz_box box = {step(place->center, place->half_size, -1),
                         step(place->center, place->half_size, 1)};
    const pcz_zone_desc desc = {
        .name = name, .volume = {.kind = PCZ_VOLUME_BOX, .box = box}, .carrier = building};
    pcz_zone zone;
    pcz_status status = pcz_zone_create(world, &desc, &zone);
    if (status == PCZ_OK) {
        status = add_doors(world, building, place, zone);
    }
    if (status == PCZ_OK) {
        const pcz_node_desc crate = {.id = crate_id,
                                     .parent = building,
                                     .zone = zone,
                                     .position = place->center,
                                     .bounds = {{-1, -1, -1}, {1, 1, 1}}};
        pcz_node node;
        status = pcz_node_create(world, &crate, &node);
    }
    return status;
}

static pcz_status add_building(pcz_world *world, const char *name, pcz_vec3 position,
                               uint64_t first_id) {
    pcz_node building;
    pcz_status status = pcz_node_create(world, &(pcz_node_desc){.position = position}, &building);
    if (status == PCZ_OK) {
        status = add_doors(world, building, &SHELL, pcz_world_default_zone(world));
    }
    for (size_t i = 0; i < sizeof ROOMS / sizeof ROOMS[0] && status == PCZ_OK; i++) {
        status = add_room(world, building, name, &ROOMS[i], first_id + i);
    }
    return status;
}

static pcz_status add_anti_portal(pcz_world *world, pcz_vec3 position) {
    static const pcz_vec3 corners[] = {
        {-100, -100, 0}, {100, -100, 0}, {100, 100, 0}, {-100, 100, 0}};
    const pcz_node_desc mount = {.position = position, .scale = {0.5, 0.5, 0.5}};
    pcz_portal_desc desc = {.zone = pcz_world_default_zone(world),
                            .shape = {.corner_count = 4, .corners = corners},
                            .flags = PCZ_PORTAL_ANTI};
    const pcz_status status = pcz_node_create(world, &mount, &desc.node);
    return status == PCZ_OK ? pcz_portal_create(world, &desc, NULL) : status;
}

pcz_status build_sample(pcz_world *world) {
    pcz_status status = pcz_zone_set_flags(world, pcz_world_default_zone(world), PCZ_ZONE_SKY);
    if (status == PCZ_OK) {
        status = add_building(world, "east", (pcz_vec3){500, 165, 570}, 1);
    }
    if (status == PCZ_OK) {
        status = add_building(world, "west", (pcz_vec3){400, 165, 570}, 11);
    }
    if (status == PCZ_OK) {
        status = add_anti_portal(world, (pcz_vec3){450, 200, 800});
    }
    if (status == PCZ_OK) {
        status = add_anti_portal(world, (pcz_vec3){460, 200, 700});
    }
    return status == PCZ_OK ? pcz_portal_link_all(world, 0, NULL, 0, NULL) : status;
}
