#include "level.h"

#include <pcz/level_check.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PIXELS = 1 << 16, MOST_NODES = 32, MOST_VERTICES = 1024 };

static pcz_level *begin(void) {
    pcz_world *world = NULL;
    pcz_level *level = NULL;
    fuzz_require(!pcz_world_create(fuzz_registry(), NULL, &world) &&
                     !pcz_level_create(world, NULL, &level),
                 "start", "no memory");
    return level;
}

static void end(pcz_level *level) {
    pcz_world *world = pcz_level_world(level);
    pcz_level_destroy(level);
    pcz_world_destroy(world);
}

static void settle(pcz_world *world) {
    pcz_error error = {0};
    fuzz_require(!pcz_world_update(world, NULL), "update", pcz_world_error(world));
    fuzz_require(!pcz_world_validate(world, &error), "validate", error.message);
}

static void pose(const pcz_level *level, pcz_node node, const pcz_mesh *mesh) {
    static float positions[3 * MOST_VERTICES], normals[3 * MOST_VERTICES];
    if (mesh && mesh->surfaces[0].vertex_count <= MOST_VERTICES) {
        fuzz_require(!pcz_level_pose(level, node, 0, positions, normals), "pose", "it failed");
        const pcz_ray_part ray = {.origin = {0.3, 0.6, 9}, .direction = {0, 0, -1}, .to = 99};
        pcz_level_refine((void *)level, (pcz_object){node, 0}, &ray, &(double){0});
    }
}

static void use_meshes(const pcz_level *level) {
    pcz_node nodes[MOST_NODES];
    const uint32_t count = pcz_world_nodes(pcz_level_world(level), nodes, MOST_NODES);
    for (uint32_t i = 0; i < count && i < MOST_NODES; i++) {
        const pcz_mesh *mesh = pcz_level_mesh(level, nodes[i]);
        pose(level, nodes[i], mesh);
        const pcz_image *image = mesh ? mesh->surfaces[0].material->image : NULL;
        if (image && image->width * image->height <= MOST_PIXELS) {
            uint8_t *pixels = malloc((size_t)4 * image->width * image->height);
            pcz_image_decode(image, pixels, NULL);
            free(pixels);
        }
    }
}

static void look_at(const pcz_level *level) {
    pcz_error error = {0};
    pcz_faults *faults = NULL;
    fuzz_require(!pcz_level_check(level, &faults, &error), "check", error.message);
    pcz_faults_destroy(faults);
    pcz_camera start;
    fuzz_require(!pcz_level_start(level, &start), "start", "it failed");
    pcz_view *view = NULL;
    const pcz_visible *visible = NULL;
    const pcz_view_desc desc = {.camera = {.eye = {0, 0, 5}}};
    fuzz_require(!pcz_view_create(NULL, &view), "view", "no memory");
    fuzz_require(!pcz_view_cull(view, pcz_level_world(level), &desc, &visible), "cull",
                 pcz_view_error(view));
    pcz_view_destroy(view);
    use_meshes(level);
}

/* Any of these steps may be refused, as when a name grows too long. */
static void place_saved_level(pcz_level *level) {
    pcz_world *world = pcz_level_world(level);
    pcz_node site;
    pcz_part part;
    if (pcz_level_add_node(level, "site", NULL, NULL, &site) ||
        pcz_level_load(level, "saved.glb", &(pcz_load_desc){.node = site}, &part)) {
        return;
    }
    pcz_level_animate(level, 0, 0.25);
    settle(world);
    pcz_level_replicate(level, site, &(pcz_copy_desc){.name = "copy", .position.x = 99}, NULL,
                        NULL);
    fuzz_require(!pcz_level_unload(level, part), "unload", pcz_level_error(level));
    settle(world);
}

void fuzz_level(const char *path, pcz_load_desc desc) {
    pcz_level *level = begin();
    pcz_world *world = pcz_level_world(level);
    const pcz_status status = pcz_level_load(level, path, &desc, NULL);
    if (status != PCZ_OK) {
        const char *why = pcz_level_error(level);
        fuzz_require(status != PCZ_ERROR_MEMORY, "memory ran out", why);
        fuzz_require(strstr(why, path) != NULL, "the error names no file", why);
        fuzz_require(pcz_world_zones(world, NULL, 0) == 1 && !pcz_world_nodes(world, NULL, 0) &&
                         !pcz_world_portals(world, NULL, 0) && !pcz_world_lights(world, NULL, 0),
                     "a failed load changed the world", why);
        end(level);
        return;
    }
    fuzz_accepted = true;
    settle(world);
    look_at(level);
    fuzz_require(!pcz_level_save(level, "saved.glb"), "save", pcz_level_error(level));
    end(level);
    level = begin();
    fuzz_require(!pcz_level_load(level, "saved.glb", NULL, NULL), "a saved level does not load",
                 pcz_level_error(level));
    settle(pcz_level_world(level));
    end(level);
    level = begin();
    place_saved_level(level);
    end(level);
}
