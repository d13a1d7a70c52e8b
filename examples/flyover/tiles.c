#include "tiles.h"

#include <math.h>
#include <stdlib.h>

#define HILL_HEIGHT 200.0
#define TILE_BYTES 650000 /* a little more than pcz_content_size gives */

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const pcz_status status = (call);                                                          \
        if (status != PCZ_OK) {                                                                    \
            return status;                                                                         \
        }                                                                                          \
    } while (0)

/* The ground is the sum of a wave along X and one along Z, as a share of its full height. */
static double wave(double at) {
    return 0.25 + 0.15 * sin(at / 310) + 0.07 * sin(at / 53) + 0.02 * sin(at / 11);
}

static pcz_vec3 ground_at(uint64_t tile, double across, double down) {
    const uint64_t row = tile / TILES_ACROSS;
    const double x = TILE_WIDTH * ((double)(tile % TILES_ACROSS) + across);
    const double z = TILE_WIDTH * ((double)row + down);
    return (pcz_vec3){x, HILL_HEIGHT * (wave(x) + wave(z)), z};
}

void tiles_make_heights(uint64_t tile, uint16_t *heights) {
    const pcz_vec3 corner = ground_at(tile, 0, 0);
    const double step = TILE_WIDTH / (TILE_SAMPLES - 1);
    uint16_t along_x[TILE_SAMPLES];
    for (int i = 0; i < TILE_SAMPLES; i++) {
        along_x[i] = (uint16_t)(UINT16_MAX * wave(corner.x + i * step));
    }
    for (int row = 0; row < TILE_SAMPLES; row++) {
        const uint16_t along_z = (uint16_t)(UINT16_MAX * wave(corner.z + row * step));
        for (int i = 0; i < TILE_SAMPLES; i++) {
            heights[row * TILE_SAMPLES + i] = (uint16_t)(along_x[i] + along_z);
        }
    }
}

static void plant_trees(pcz_content_object *trees, uint64_t tile) {
    for (uint32_t i = 0; i < TREES_PER_TILE; i++) {
        const pcz_vec3 foot =
            ground_at(tile, 0.02 + 0.96 * fmod(i * 0.618, 1), 0.02 + 0.96 * i / TREES_PER_TILE);
        trees[i] = (pcz_content_object){
            .id = i,
            .bounds = {{foot.x - 2, foot.y, foot.z - 2}, {foot.x + 2, foot.y + 9, foot.z + 2}}};
    }
}

pcz_status tiles_make_content(const pcz_stream_job *job, const uint16_t *heights, pcz_content **out,
                              pcz_error *error) {
    const pcz_vec3 corner = ground_at(job->id, 0, 0);
    pcz_content_object trees[TREES_PER_TILE];
    plant_trees(trees, job->id);
    const pcz_option options[] = {
        {"heights", PCZ_OPTION_BYTES, .bytes = heights, .byte_count = TILE_HEIGHT_BYTES},
        {"columns", PCZ_OPTION_INTEGER, .integer = TILE_SAMPLES},
        {"rows", PCZ_OPTION_INTEGER, .integer = TILE_SAMPLES},
        {"size_x", PCZ_OPTION_REAL, .real = TILE_WIDTH},
        {"size_y", PCZ_OPTION_REAL, .real = HILL_HEIGHT},
        {"size_z", PCZ_OPTION_REAL, .real = TILE_WIDTH},
        {"origin_x", PCZ_OPTION_REAL, .real = corner.x},
        {"origin_z", PCZ_OPTION_REAL, .real = corner.z},
    };
    const pcz_content_desc desc = {.type = "terrain",
                                   .options = options,
                                   .option_count = sizeof options / sizeof *options,
                                   .objects = trees,
                                   .object_count = TREES_PER_TILE};
    return pcz_content_create(job->world, &desc, out, error);
}

pcz_status tiles_load(void *user, const pcz_stream_job *job, pcz_content **out, pcz_error *error) {
    (void)user;
    uint16_t *heights = malloc(TILE_HEIGHT_BYTES);
    if (!heights) {
        return PCZ_ERROR_MEMORY;
    }
    tiles_make_heights(job->id, heights);
    const pcz_status status = tiles_make_content(job, heights, out, error);
    free(heights);
    return status;
}

static pcz_status add_tile(tiled_world *land, uint32_t index) {
    const pcz_vec3 middle = ground_at(index, 0.5, 0.5);
    const pcz_vec3 half = {TILE_WIDTH / 2, 2 * HILL_HEIGHT, TILE_WIDTH / 2};
    const pcz_zone_desc zone = {
        .flags = PCZ_ZONE_SKY | PCZ_ZONE_UNLOADED,
        .volume = {PCZ_VOLUME_BOX, .box = {{middle.x - half.x, -half.y, middle.z - half.z},
                                           {middle.x + half.x, half.y, middle.z + half.z}}},
        .id = index};
    TRY(pcz_zone_create(land->world, &zone, &land->tiles[index]));
    const pcz_portal_desc portal = {
        .zone = pcz_world_default_zone(land->world),
        .target = land->tiles[index],
        .shape = {PCZ_SHAPE_BOX, .center = {middle.x, 0, middle.z}, .half_size = half}};
    TRY(pcz_portal_create(land->world, &portal, NULL));
    return pcz_streamer_add(land->streamer, land->tiles[index], TILE_BYTES);
}

pcz_status tiles_create(tiled_world *out, pcz_registry *registry, pcz_allocator allocator,
                        pcz_streamer_desc streamer) {
    *out = (tiled_world){0};
    /* With room for all its nodes from the start, the world never stops to grow. */
    const pcz_world_desc world = {.node_capacity = (uint32_t)(streamer.budget / TILE_BYTES + 8) *
                                                   (TREES_PER_TILE + 1) * 11 / 10,
                                  .allocator = allocator};
    streamer.load_distance = LOAD_DISTANCE;
    TRY(pcz_world_create(registry, &world, &out->world));
    TRY(pcz_streamer_create(out->world, &streamer, &out->streamer, NULL));
    for (uint32_t i = 0; i < TILES_ACROSS * TILES_ACROSS; i++) {
        TRY(add_tile(out, i));
    }
    return pcz_world_update(out->world, NULL);
}

void tiles_release(tiled_world *land) {
    pcz_streamer_destroy(land->streamer);
    pcz_world_destroy(land->world);
}

/* A hut of one room. Its door leads to whichever zone it stands in. */
static pcz_status add_building(tiled_world *land, uint64_t tile) {
    static const pcz_box inside = {{-3, 0, -3}, {3, 3, 3}};
    static const pcz_vec3 door[] = {{1, 0, 3}, {-1, 0, 3}, {-1, 2, 3}, {1, 2, 3}};
    const pcz_node_desc shell = {.zone = land->tiles[tile],
                                 .position = ground_at(tile, 0.5, 0.5),
                                 .bounds = inside,
                                 .flags = PCZ_NODE_ANCHORED};
    TRY(pcz_node_create(land->world, &shell, &land->buildings[tile]));
    const pcz_zone_desc room = {.volume = {PCZ_VOLUME_BOX, .box = inside},
                                .carrier = land->buildings[tile]};
    pcz_portal_desc portal = {.shape = {.corner_count = 4, .corners = door},
                              .flags = PCZ_PORTAL_OUTER};
    TRY(pcz_zone_create(land->world, &room, &portal.zone));
    return pcz_portal_create(land->world, &portal, NULL);
}

pcz_status tiles_follow(tiled_world *land, const pcz_stream_report *report) {
    for (uint32_t i = 0; i < report->event_count; i++) {
        const pcz_stream_event *event = &report->events[i];
        if (event->kind == PCZ_STREAM_LOADED) {
            TRY(add_building(land, event->id));
        } else if (event->kind == PCZ_STREAM_UNLOADED) {
            TRY(pcz_node_destroy(land->world, land->buildings[event->id]));
        }
    }
    return PCZ_OK;
}

pcz_camera tiles_flier(double distance) {
    const double middle = TILES_ACROSS * TILE_WIDTH / 2;
    const double radius = 0.7 * middle;
    const double angle = distance / radius;
    return (pcz_camera){
        .eye = {middle + radius * cos(angle), 1.2 * HILL_HEIGHT, middle + radius * sin(angle)},
        .forward = {-sin(angle), -0.2, cos(angle)},
        .z_far = 2 * TILE_WIDTH};
}
