/* Usage: dig PLUGIN IN OUT
 *
 * Digs a tunnel straight ahead of a level's camera, until it comes out, and saves the level. */
#include <pcz/level.h>

#include <stdio.h>
#include <string.h>

enum { BORE = 2 }; /* blocks across, each way */

static uint32_t count_of(const pcz_zone_desc *zone, const char *name, uint32_t otherwise) {
    for (uint32_t i = 0; i < zone->option_count; i++) {
        if (strcmp(zone->options[i].name, name) == 0) {
            return (uint32_t)zone->options[i].integer;
        }
    }
    return otherwise;
}

/* Where a hole starts that takes in block `at`, and stays within the grid. */
static uint32_t hole_start(uint64_t at, uint32_t count) {
    return at + BORE <= count ? (uint32_t)at : count - BORE;
}

/* The voxel type's feature is the number of the block that was hit. */
static pcz_status dig(pcz_world *world, pcz_zone zone, uint64_t block) {
    static const uint8_t air[BORE][BORE][BORE];
    pcz_zone_desc desc;
    pcz_zone_get(world, zone, &desc);
    const uint32_t columns = count_of(&desc, "columns", 1), rows = count_of(&desc, "rows", 1);
    const uint32_t layers = count_of(&desc, "layers", 32);
    const pcz_patch hole = {.option = "blocks",
                            .column = hole_start(block % columns, columns),
                            .row = hole_start(block / columns % rows, rows),
                            .layer = hole_start(block / columns / rows, layers),
                            .columns = BORE,
                            .rows = BORE,
                            .layers = BORE,
                            .bytes = air,
                            .byte_count = sizeof air};
    return pcz_zone_patch(world, zone, &hole);
}

static bool dig_tunnel(pcz_level *level, pcz_query *query) {
    pcz_world *world = pcz_level_world(level);
    pcz_camera camera;
    if (pcz_world_update(world, NULL) != PCZ_OK || pcz_level_start(level, &camera) != PCZ_OK) {
        return false;
    }
    const pcz_ray_desc ray = {.origin = camera.eye, .direction = camera.forward};
    const pcz_hits *found = NULL;
    uint32_t strokes = 0;
    while (pcz_query_ray(query, world, &ray, &found) == PCZ_OK && found->surfaces) {
        if (dig(world, found->hits[0].zone, found->surfaces[0].feature) != PCZ_OK) {
            return false;
        }
        strokes++;
    }
    printf("%u strokes\n", strokes);
    return true;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fputs("usage: dig PLUGIN IN OUT\n", stderr);
        return 2;
    }
    pcz_registry *registry = NULL;
    pcz_world *world = NULL;
    pcz_level *level = NULL;
    pcz_query *query = NULL;
    const bool done = pcz_registry_create(NULL, &registry) == PCZ_OK &&
                      pcz_registry_load_defaults(registry, &(const char *){argv[1]}, 1) == PCZ_OK &&
                      pcz_world_create(registry, NULL, &world) == PCZ_OK &&
                      pcz_level_create(world, NULL, &level) == PCZ_OK &&
                      pcz_query_create(NULL, &query) == PCZ_OK &&
                      pcz_level_load(level, argv[2], NULL, NULL) == PCZ_OK &&
                      dig_tunnel(level, query) && pcz_level_save(level, argv[3]) == PCZ_OK;
    if (!done) {
        fprintf(stderr, "%s\n",
                !level                    ? pcz_registry_error(registry)
                : *pcz_level_error(level) ? pcz_level_error(level)
                                          : pcz_world_error(world));
    }
    pcz_query_destroy(query);
    pcz_level_destroy(level);
    pcz_world_destroy(world);
    pcz_registry_destroy(registry);
    return !done;
}
