/* Terrain that comes from files, and goes to them. */
#include "land.h"

#include <pcz/level.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pcz_level *new_level(fixture *f, pcz_vec3 up) {
    pcz_level *level = NULL;
    fixture_reset(f);
    assert_ok(f, pcz_level_create(f->world, &(pcz_level_desc){.up = up}, &level));
    return level;
}

static pcz_zone load_terrain(fixture *f, const char *path, pcz_vec3 size) {
    pcz_zone zone = {0};
    pcz_level *level = new_level(f, v3(0, 1, 0));
    assert_ok(f, pcz_level_load(level, path, &(pcz_load_desc){.terrain_size = size}, NULL));
    pcz_level_destroy(level);
    update(f);
    assert_ok(f, pcz_zone_find(f->world, "terrain", &zone));
    return zone;
}

static void the_public_pictures_agree_with_their_triangles(void **state) {
    fixture *f = *state;
    const char *const names[] = {"grand_canyon_heightmap_sm", "mt_fuji_none", "mt_fuji_regular",
                                 "ogre2_heightmap16",         "ogre_terrain", "ogre_terrain2"};
    const char *folder = getenv("PCZ_TEST_DATA");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char path[1024];
        snprintf(path, sizeof path, "%s/heightmaps/%s.png", folder ? folder : ".", names[i]);
        if (access(path, R_OK) != 0) {
            print_message("# needs the public data in %s\n", path);
            skip();
            return;
        }
        pcz_zone_desc desc;
        const pcz_vec3 size = {1500, 300, 1200};
        const pcz_zone zone = load_terrain(f, path, size);
        assert_ok(f, pcz_zone_get(f->world, zone, &desc));
        const land ground = {(uint32_t)desc.options[1].integer, (uint32_t)desc.options[2].integer,
                             .wholes = (uint16_t *)desc.options[0].bytes,
                             .holes = zeroed(desc.options[0].byte_count, 1), .size = size};
        assert_land(f, zone, &ground, &(rng){i}, seed_count(60));
        free(ground.holes);
    }
}

static void edits_are_saved(void **state) {
    fixture *f = *state;
    rng random = {2};
    char folder[] = "/tmp/pcz-terrain-XXXXXX";
    char path[64];
    assert_non_null(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/moor.glb", folder);
    land ground = land_make(&random, 20, 15);

    pcz_level *level = new_level(f, v3(0, 1, 0));
    const pcz_zone zone = add_land(f, &ground, (pcz_zone_desc){.name = "terrain"});
    land_dig_holes(&ground, &random);
    for (uint32_t column = 0; column < 20; column++) {
        land_set(&ground, column, 7, 1);
    }
    pcz_option now[LAND_OPTION_COUNT];
    land_options(&ground, now);
    const pcz_patch patches[] = {
        {"heights", 0, 0, 20, 15, now[0].bytes, .byte_count = now[0].byte_count},
        {"holes", 0, 0, 19, 14, ground.holes, .byte_count = 19 * 14}};
    assert_ok(f, pcz_zone_patch(f->world, zone, &patches[0]));
    assert_ok(f, pcz_zone_patch(f->world, zone, &patches[1]));
    assert_ok(f, pcz_level_save(level, path));
    pcz_level_destroy(level);

    assert_land(f, load_terrain(f, path, v3(0, 0, 0)), &ground, &random, 200);
    land_release(&ground);
    assert_true(remove(path) == 0 && remove(folder) == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        land_test(the_public_pictures_agree_with_their_triangles),
        land_test(edits_are_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
