/* poses LEVEL SECONDS...: plays a level's animations, and prints each named node's own pose. */
#include <pcz/level.h>
#include <stdio.h>
#include <stdlib.h>

static pcz_status print_poses(pcz_level *level, const char *time) {
    pcz_status status = PCZ_OK;
    for (uint32_t i = 0; status == PCZ_OK && pcz_level_animation(level, i); i++) {
        status = pcz_level_animate(level, i, strtod(time, NULL));
    }
    pcz_node nodes[64];
    const uint32_t count = pcz_world_nodes(pcz_level_world(level), nodes, 64);
    for (uint32_t i = 0; status == PCZ_OK && i < count && i < 64; i++) {
        pcz_node_desc d;
        status = pcz_node_get(pcz_level_world(level), nodes[i], &d);
        printf("[\"%s\",\"%s\",{\"translation\":[%.9g,%.9g,%.9g],\"rotation\":[%.9g,%.9g,%.9g,%.9g]"
               ",\"scale\":[%.9g,%.9g,%.9g]}]\n",
               time, pcz_level_name(level, nodes[i]), d.position.x, d.position.y, d.position.z,
               d.rotation.x, d.rotation.y, d.rotation.z, d.rotation.w, d.scale.x, d.scale.y,
               d.scale.z);
    }
    return status;
}

int main(int argc, char **argv) {
    pcz_registry *registry = NULL;
    pcz_world *world = NULL;
    pcz_level *level = NULL;
    bool failed =
        argc < 2 || pcz_registry_create(NULL, &registry) ||
        pcz_registry_load_defaults(registry, NULL, 0) || pcz_world_create(registry, NULL, &world) ||
        pcz_level_create(world, NULL, &level) || pcz_level_load(level, argv[1], NULL, NULL);
    for (int i = 2; !failed && i < argc; i++) {
        failed = print_poses(level, argv[i]) != PCZ_OK;
    }
    pcz_level_destroy(level);
    pcz_world_destroy(world);
    pcz_registry_destroy(registry);
    return failed;
}
