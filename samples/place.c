/* Loads a level, places buildings under its nodes, and saves the whole as one file. */
#include <pcz/level.h>

#include <stdio.h>
#include <stdlib.h>

static bool failed(const char *why) {
    fprintf(stderr, "place: %s\n", why);
    return false;
}

static bool place(pcz_level *level, const char *node_name, const char *path) {
    pcz_load_desc desc = {0};
    if (pcz_level_find(level, node_name, &desc.node) != PCZ_OK) {
        fprintf(stderr, "place: the level has no node '%s'\n", node_name);
        return false;
    }
    return pcz_level_load(level, path, &desc, NULL) == PCZ_OK || failed(pcz_level_error(level));
}

static bool assemble(pcz_level *level, int argc, char **argv) {
    if (pcz_level_load(level, argv[2], NULL, NULL) != PCZ_OK) {
        return failed(pcz_level_error(level));
    }
    for (int i = 3; i < argc; i += 2) {
        if (!place(level, argv[i], argv[i + 1])) {
            return false;
        }
    }
    const pcz_finding *finding = NULL;
    for (uint32_t i = 0; (finding = pcz_level_finding(level, i)); i++) {
        fprintf(stderr, "place: %s: %s\n", finding->subject, finding->message);
    }
    pcz_world *world = pcz_level_world(level);
    if (pcz_world_update(world, NULL) != PCZ_OK) {
        return failed(pcz_world_error(world));
    }
    return pcz_level_save(level, argv[1]) == PCZ_OK || failed(pcz_level_error(level));
}

int main(int argc, char **argv) {
    if (argc < 3 || argc % 2 == 0) {
        fputs("usage: place OUT LEVEL [NODE BUILDING]...\n", stderr);
        return 2;
    }
    pcz_registry *registry = NULL;
    pcz_world *world = NULL;
    pcz_level *level = NULL;
    bool done = false;
    if (pcz_registry_create(NULL, &registry) != PCZ_OK) {
        failed("out of memory");
    } else if (pcz_registry_load_defaults(registry, NULL, 0) != PCZ_OK ||
               pcz_world_create(registry, NULL, &world) != PCZ_OK) {
        failed(pcz_registry_error(registry));
    } else {
        const pcz_status created = pcz_level_create(world, NULL, &level);
        done = created == PCZ_OK ? assemble(level, argc, argv) : failed(pcz_status_text(created));
    }
    pcz_level_destroy(level);
    pcz_world_destroy(world);
    pcz_registry_destroy(registry);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
