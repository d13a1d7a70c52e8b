#include "city.h"

#include "base/message.h"

#include <math.h>
#include <stdlib.h>

#define BLOCK 20.0 /* metres from house to house */
#define HALF_HOUSE 5.0

enum { PIECES_OF_FURNITURE = 8, PASSENGERS = 4, HOUSES_PER_EDIT = 250, DOOR_FRAMES = 30 };

static const pcz_box piece = {{-0.3, 0, -0.3}, {0.3, 0.8, 0.3}};
static const pcz_box person = {{-0.3, 0, -0.2}, {0.3, 1.8, 0.2}};

static double between(city *town, double least, double most) {
    town->random = town->random * 6364136223846793005u + 1442695040888963407u;
    return least + (most - least) * (double)(town->random >> 11) * 0x1p-53;
}

static pcz_quat yaw(double angle) {
    return (pcz_quat){0, sin(angle / 2), 0, cos(angle / 2)};
}

static pcz_vec3 house_at(const city *town, uint32_t house) {
    const uint32_t row = house / town->side;
    return (pcz_vec3){BLOCK * (house % town->side), 0, BLOCK * row};
}

/* An upright opening in the wall that lies `wall` from the zone's middle. */
static pcz_status add_opening(city *town, pcz_zone zone, pcz_vec3 wall, double bottom,
                              pcz_portal *out) {
    const double scale = 0.6 / hypot(wall.x, wall.z);
    const double x = -wall.z * scale;
    const double z = wall.x * scale;
    const pcz_vec3 corners[] = {{wall.x - x, bottom, wall.z - z},
                                {wall.x + x, bottom, wall.z + z},
                                {wall.x + x, 2.1, wall.z + z},
                                {wall.x - x, 2.1, wall.z - z}};
    const pcz_portal_desc desc = {
        .zone = zone, .shape = {.corner_count = 4, .corners = corners}, .flags = PCZ_PORTAL_OUTER};
    return pcz_portal_create(town->world, &desc, out);
}

static pcz_status add_carrier(city *town, pcz_node_desc desc, pcz_node *node, pcz_zone *inside) {
    desc.zone = pcz_world_default_zone(town->world);
    TRY(pcz_node_create(town->world, &desc, node));
    const pcz_zone_desc zone = {.volume = {PCZ_VOLUME_BOX, .box = desc.bounds}, .carrier = *node};
    return pcz_zone_create(town->world, &zone, inside);
}

static pcz_status add_lamp(city *town, pcz_vec3 position) {
    pcz_light_desc lamp = {.range = 8, .mobility = PCZ_MOBILITY_STATIC};
    TRY(pcz_node_create(town->world, &(pcz_node_desc){.position = position}, &lamp.node));
    return pcz_light_create(town->world, &lamp, NULL);
}

static pcz_status add_house(city *town, uint32_t house) {
    const pcz_vec3 at = house_at(town, house);
    const pcz_node_desc shell = {
        .position = at,
        .rotation = yaw(house % 4 * acos(0)),
        .bounds = {{-HALF_HOUSE, 0, -HALF_HOUSE}, {HALF_HOUSE, 3, HALF_HOUSE}},
        .flags = PCZ_NODE_ANCHORED};
    pcz_node node;
    pcz_zone room;
    TRY(add_carrier(town, shell, &node, &room));
    TRY(add_opening(town, room, (pcz_vec3){HALF_HOUSE, 0, 0}, 0, &town->doors[house]));
    TRY(add_opening(town, room, (pcz_vec3){-HALF_HOUSE, 0, 0}, 0.9, NULL));
    TRY(add_opening(town, room, (pcz_vec3){0, 0, HALF_HOUSE}, 0.9, NULL));
    TRY(add_opening(town, room, (pcz_vec3){0, 0, -HALF_HOUSE}, 0.9, NULL));
    for (uint32_t i = 0; i < PIECES_OF_FURNITURE; i++) {
        const pcz_node_desc desc = {.parent = node,
                                    .zone = room,
                                    .position = {between(town, -4, 4), 0, between(town, -4, 4)},
                                    .rotation = yaw(between(town, 0, 6)),
                                    .bounds = piece};
        TRY(pcz_node_create(town->world, &desc, NULL));
    }
    TRY(add_lamp(town, (pcz_vec3){at.x + 7, 4, at.z}));
    return add_lamp(town, (pcz_vec3){at.x, 4, at.z + 7});
}

/* To and fro along one of the streets, at `speed` metres a frame. */
static pcz_vec3 along_street(const city *town, uint32_t who, uint32_t frame, double speed,
                             double from_houses) {
    const double length = BLOCK * town->side;
    const double gone = fmod(who * 0.618034 * length + speed * frame, 2 * length);
    return (pcz_vec3){BLOCK * (who % town->side) + from_houses, 0.1, fabs(gone - length)};
}

static pcz_status add_vehicle(city *town, uint32_t vehicle) {
    const pcz_node_desc hull = {.position = along_street(town, vehicle, 0, 0, BLOCK / 2),
                                .bounds = {{-1, 0, -3}, {1, 2.4, 3}}};
    pcz_zone cabin;
    TRY(add_carrier(town, hull, &town->vehicles[vehicle], &cabin));
    TRY(add_opening(town, cabin, (pcz_vec3){1, 0, 0}, 0, NULL));
    TRY(add_opening(town, cabin, (pcz_vec3){0, 0, 3}, 1, NULL));
    for (uint32_t i = 0; i < PASSENGERS; i++) {
        const pcz_node_desc desc = {.parent = town->vehicles[vehicle],
                                    .zone = cabin,
                                    .position = {-0.4, 0.1, i - 1.5},
                                    .bounds = person};
        TRY(pcz_node_create(town->world, &desc, NULL));
    }
    return PCZ_OK;
}

static pcz_status drop_litter(city *town, pcz_node *out) {
    pcz_vec3 at = house_at(town, (uint32_t)between(town, 0, town->house_count));
    at.x += between(town, 6, 14);
    at.z += between(town, -10, 10);
    const pcz_node_desc desc = {.position = at, .rotation = yaw(at.x), .bounds = piece};
    return pcz_node_create(town->world, &desc, out);
}

static pcz_vec3 walker_at(const city *town, uint32_t walker, uint32_t frame) {
    return along_street(town, walker, frame, 0.025, 5.5 + 0.3 * (walker % 7));
}

pcz_status city_build(city *town, pcz_registry *registry, uint32_t house_count) {
    *town = (city){.house_count = house_count,
                   .side = (uint32_t)ceil(sqrt(house_count)),
                   .vehicle_count = house_count * 3 / 50,
                   .walker_count = 2 * house_count,
                   .litter_count = 10 * house_count};
    town->doors = calloc(house_count, sizeof *town->doors);
    town->vehicles = calloc(town->vehicle_count + 1, sizeof *town->vehicles);
    town->walkers = calloc(town->walker_count, sizeof *town->walkers);
    town->litter = calloc(town->litter_count, sizeof *town->litter);
    town->positions = calloc(town->walker_count, sizeof *town->positions);
    town->rotations = calloc(town->walker_count, sizeof *town->rotations);
    if (!town->doors || !town->vehicles || !town->walkers || !town->litter || !town->positions ||
        !town->rotations) {
        return PCZ_ERROR_MEMORY;
    }
    const pcz_world_desc desc = {.zone_type = "octree"};
    TRY(pcz_world_create(registry, &desc, &town->world));
    TRY(pcz_zone_set_flags(town->world, pcz_world_default_zone(town->world), PCZ_ZONE_SKY));
    for (uint32_t i = 0; i < house_count; i++) {
        TRY(add_house(town, i));
    }
    for (uint32_t i = 0; i < town->vehicle_count; i++) {
        TRY(add_vehicle(town, i));
    }
    for (uint32_t i = 0; i < town->walker_count; i++) {
        const pcz_node_desc walker = {.position = walker_at(town, i, 0), .bounds = person};
        TRY(pcz_node_create(town->world, &walker, &town->walkers[i]));
    }
    for (uint32_t i = 0; i < town->litter_count; i++) {
        TRY(drop_litter(town, &town->litter[i]));
    }
    pcz_light_desc sun = {.kind = PCZ_LIGHT_SUN};
    TRY(pcz_node_create(town->world, &(pcz_node_desc){.rotation = {-0.3, 0.2, 0, 0.9}}, &sun.node));
    return pcz_light_create(town->world, &sun, NULL);
}

pcz_status city_step(city *town, uint32_t frame) {
    for (uint32_t i = 0; i < town->walker_count; i++) {
        town->positions[i] = walker_at(town, i, frame);
        town->rotations[i] = yaw(i + 0.02 * frame);
    }
    const pcz_node_arrays poses = {.nodes = {.first = town->walkers},
                                   .positions = {.first = town->positions},
                                   .rotations = {.first = town->rotations}};
    TRY(pcz_node_set_many(town->world, &poses, town->walker_count));
    for (uint32_t i = 0; i < town->vehicle_count; i++) {
        TRY(pcz_node_set_position(town->world, town->vehicles[i],
                                  along_street(town, i, frame, 0.2, BLOCK / 2)));
    }
    for (uint32_t i = 0; i <= town->house_count / HOUSES_PER_EDIT; i++) {
        /* Each swings from shut to open, and then it is another's turn. */
        const uint32_t door = (i * HOUSES_PER_EDIT + (frame + i) / DOOR_FRAMES) % town->house_count;
        TRY(pcz_portal_set_openness(town->world, town->doors[door],
                                    (frame + i) % DOOR_FRAMES / (DOOR_FRAMES - 1.0)));
        pcz_node *gone = &town->litter[(uint32_t)between(town, 0, town->litter_count)];
        TRY(pcz_node_destroy(town->world, *gone));
        TRY(drop_litter(town, gone));
    }
    return PCZ_OK;
}

pcz_camera city_camera(const city *town, uint32_t frame) {
    pcz_vec3 eye = walker_at(town, town->side / 2, frame);
    eye.y = 1.7;
    return (pcz_camera){
        .eye = eye, .forward = {sin(0.01 * frame), 0, cos(0.01 * frame)}, .z_far = 200};
}

void city_release(city *town) {
    pcz_world_destroy(town->world);
    free(town->doors);
    free(town->vehicles);
    free(town->walkers);
    free(town->litter);
    free(town->positions);
    free(town->rotations);
}
