/* A libFuzzer target for level files. Whatever loads must be a sound world that can be checked,
 * viewed and saved, and what is saved must load. */
#include "target.h"

#include <pcz/level_check.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(bool holds, const char *what, const char *why) {
    if (!holds) {
        fprintf(stderr, "%s: %s\n", what, why);
        abort();
    }
}

static void write_file(const char *path, const uint8_t *data, size_t size) {
    FILE *file = fopen(path, "wb");
    require(file && fwrite(data, 1, size, file) == size && fclose(file) == 0, "cannot write", path);
}

/* The first byte picks the format. In a .proc, what follows a zero byte is its .map. */
static const char *write_input(const uint8_t *data, size_t size) {
    const int first = size > 0 ? data[0] : 0;
    if (first == 'm') {
        const uint8_t *zero = memchr(data, 0, size);
        const size_t own = zero ? (size_t)(zero - data) : size;
        write_file("input.proc", data, own);
        remove("input.map");
        if (zero) {
            write_file("input.map", zero + 1, size - own - 1);
        }
        return "input.proc";
    }
    const char *path = first == '{' ? "input.gltf" : first == 'g' ? "input.glb" : "input.raw";
    write_file(path, data, size);
    return path;
}

static void use_level(pcz_level *level) {
    pcz_world *world = pcz_level_world(level);
    pcz_error error = {0};
    require(!pcz_world_update(world, NULL), "update", pcz_world_error(world));
    require(!pcz_world_validate(world, &error), "validate", error.message);
    pcz_faults *faults = NULL;
    require(!pcz_level_check(level, &faults, &error), "check", error.message);
    pcz_faults_destroy(faults);
    pcz_view *view = NULL;
    const pcz_visible *visible = NULL;
    require(!pcz_view_create(NULL, &view), "view", "no memory");
    require(!pcz_view_cull(view, world, &(pcz_view_desc){.camera = {.eye = {0, 0, 5}}}, &visible),
            "cull", pcz_view_error(view));
    pcz_view_destroy(view);
}

static bool load_and_save(pcz_registry *registry, const char *path, bool is_ours) {
    pcz_world *world = NULL;
    pcz_level *level = NULL;
    require(!pcz_world_create(registry, NULL, &world) && !pcz_level_create(world, NULL, &level),
            "start", pcz_registry_error(registry));
    const bool loaded = pcz_level_load(level, path, NULL, NULL) == PCZ_OK;
    if (loaded) {
        use_level(level);
        require(!pcz_level_save(level, "saved.glb"), "save", pcz_level_error(level));
    } else {
        const char *why = pcz_level_error(level);
        require(!is_ours, "a saved level does not load", why);
        require(strstr(why, "input.") != NULL, "the error names no file", why);
        require(pcz_world_zones(world, NULL, 0) == 1 && pcz_world_nodes(world, NULL, 0) == 0,
                "a failed load changed the world", why);
    }
    pcz_level_destroy(level);
    pcz_world_destroy(world);
    return loaded;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static pcz_registry *registry;
    if (!registry) {
        require(!pcz_registry_create(NULL, &registry) &&
                    !pcz_registry_load_defaults(registry, NULL, 0),
                "start", "no plugins");
    }
    if (load_and_save(registry, write_input(data, size), false)) {
        load_and_save(registry, "saved.glb", true);
    }
    return 0;
}
