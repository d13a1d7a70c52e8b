/* Every function of libpcz-io, with null, stale, foreign, NaN, infinite and huge arguments. Nothing
 * may change. test_symbols.py fails if an exported function is missing from this file. */
#include "studio.h"

#include <pcz/level_zoning.h>

#include <stdlib.h>
#include <string.h>

#define assert_argument(call) assert_level(s, call, PCZ_ERROR_ARGUMENT)
#define assert_handle(call) assert_level(s, call, PCZ_ERROR_HANDLE)
#define COUNT(array) (sizeof(array) / sizeof *(array))

static const double bad_numbers[] = {NAN, INFINITY, -INFINITY, 1e300};

static void begin(studio *s) {
    load(s, FORMAT_1);
    save(s, "before.glb");
}

static void assert_unchanged(studio *s) {
    assert_int_equal(update(s->f)->event_count, 0);
    save(s, "after.glb");
    assert_true(same_files(s, "before.glb", "after.glb"));
}

ONE_LEVEL_TEST(a_null_level) {
    begin(s);
    const pcz_node node = node_named(s, "poster");
    const pcz_mesh *mesh = NULL;
    pcz_camera camera;
    pcz_level_destroy(NULL);
    assert_string_not_equal(pcz_level_error(NULL), "");
    assert_null(pcz_level_world(NULL));
    assert_near(pcz_level_up(NULL).y, 1, 0);
    assert_argument(pcz_level_load(NULL, FORMAT_1, NULL, NULL));
    assert_argument(pcz_level_unload(NULL, (pcz_part){1}));
    assert_argument(pcz_level_save(NULL, path_of(s, "none.glb")));
    assert_argument(pcz_level_find_zones(NULL, NULL, NULL));
    assert_argument(pcz_level_find_leaks(NULL, NULL, &(pcz_zoning *){NULL}, NULL));
    assert_null(pcz_level_finding(NULL, 0));
    assert_null(pcz_level_missing_type(NULL, zone_named(s, "hive")));
    assert_null(pcz_level_name(NULL, node));
    assert_null(pcz_level_mesh(NULL, node));
    assert_argument(pcz_level_find(NULL, "poster", &(pcz_node){0}));
    assert_argument(pcz_level_property(NULL, node, "score", &(pcz_option){0}));
    assert_argument(pcz_level_add_mesh(NULL, "a", surface_of(s, "poster"), 1, &mesh));
    assert_argument(pcz_level_add_node(NULL, "a", NULL, NULL, NULL));
    assert_argument(pcz_level_remove_node(NULL, node));
    assert_argument(pcz_level_replicate(NULL, node, &(pcz_copy_desc){.name = "a"}, NULL, NULL));
    assert_false(pcz_level_refine(NULL, (pcz_object){node, 0}, &(pcz_ray_part){0}, &(double){0}));
    assert_argument(pcz_level_camera(NULL, 0, &camera));
    assert_argument(pcz_level_start(NULL, &camera));
    assert_null(pcz_level_animation(NULL, 0));
    assert_argument(pcz_level_animate(NULL, 0, 0));
    assert_unchanged(s);
}

ONE_LEVEL_TEST(other_nulls) {
    begin(s);
    pcz_level *level = s->level, *made = NULL;
    const pcz_node node = node_named(s, "poster");
    const pcz_image *image = surface_of(s, "poster")->material->image;
    const pcz_mesh *mesh = NULL;
    uint8_t pixels[8];
    assert_argument(pcz_level_create(NULL, NULL, &made));
    assert_argument(pcz_level_create(s->f->world, NULL, NULL));
    assert_argument(pcz_level_load(level, NULL, NULL, NULL));
    assert_argument(pcz_level_load(level, FORMAT_1, &(pcz_load_desc){.byte_count = 9}, NULL));
    assert_argument(pcz_level_save(level, NULL));
    assert_false(pcz_level_uses_file(level, NULL));
    assert_false(pcz_level_uses_file(NULL, "any.glb"));
    assert_argument(pcz_level_find(level, NULL, &(pcz_node){0}));
    assert_argument(pcz_level_find(level, "poster", NULL));
    assert_argument(pcz_level_property(level, node, NULL, &(pcz_option){0}));
    assert_argument(pcz_level_property(level, node, "score", NULL));
    assert_argument(pcz_level_add_mesh(level, "a", NULL, 1, &mesh));
    assert_argument(pcz_level_add_mesh(level, "a", surface_of(s, "poster"), 1, NULL));
    assert_argument(pcz_level_add_mesh(level, "a", &(pcz_surface){.triangle_count = 1}, 1, &mesh));
    assert_argument(pcz_level_add_node(level, NULL, NULL, NULL, NULL));
    assert_argument(pcz_level_replicate(level, node, NULL, NULL, NULL));
    assert_argument(pcz_level_replicate(level, node, &(pcz_copy_desc){0}, NULL, NULL));
    assert_false(pcz_level_refine(level, (pcz_object){node, 0}, NULL, &(double){0}));
    assert_false(pcz_level_refine(level, (pcz_object){node, 0}, &(pcz_ray_part){0}, NULL));
    assert_argument(pcz_level_camera(level, 0, NULL));
    assert_argument(pcz_level_start(level, NULL));
    assert_argument(pcz_image_measure(NULL, NULL));
    assert_argument(pcz_image_measure(&(pcz_image){0}, NULL));
    assert_argument(pcz_image_decode(NULL, pixels, NULL));
    assert_argument(pcz_image_decode(&(pcz_image){0}, pixels, NULL));
    assert_argument(pcz_image_decode(image, NULL, NULL));
    assert_true(!made && !mesh);
    assert_unchanged(s);
}

static void try_handles(studio *s, pcz_node node, pcz_zone zone, pcz_part part) {
    pcz_level *level = s->level;
    const pcz_node live = node_named(s, "poster");
    const pcz_ray_part ray = {.origin = {1.2, 0.2, 9}, .direction = {0, 0, -1}, .to = 99};
    assert_handle(pcz_level_unload(level, part));
    assert_null(pcz_level_missing_type(level, zone));
    assert_null(pcz_level_name(level, node));
    assert_null(pcz_level_mesh(level, node));
    assert_false(pcz_level_is_hidden(level, node) || pcz_level_is_hidden(NULL, live));
    assert_handle(pcz_level_pose(level, node, 0, (float[3]){0}, NULL));
    assert_level(s, pcz_level_pose(level, live, UINT32_MAX, (float[3]){0}, NULL),
                 PCZ_ERROR_NOT_FOUND);
    assert_int_equal(pcz_level_pose(level, live, 0, NULL, NULL), PCZ_ERROR_ARGUMENT);
    assert_int_equal(pcz_level_pose(NULL, live, 0, (float[3]){0}, NULL), PCZ_ERROR_ARGUMENT);
    assert_int_equal(pcz_level_fit_poses(NULL), PCZ_ERROR_ARGUMENT);
    assert_handle(pcz_level_property(level, node, "score", &(pcz_option){0}));
    assert_handle(pcz_level_remove_node(level, node));
    assert_handle(pcz_level_replicate(level, node, &(pcz_copy_desc){.name = "a"}, NULL, NULL));
    assert_true(pcz_level_refine(level, (pcz_object){live, 0}, &ray, &(double){0}));
    assert_false(pcz_level_refine(level, (pcz_object){node, 0}, &ray, &(double){0}));
    if (node.bits) {
        const pcz_copy_desc copies[] = {{"a", .parent = node}, {"a", .zone = zone}};
        assert_handle(pcz_level_load(level, FORMAT_1, &(pcz_load_desc){.node = node}, NULL));
        assert_handle(pcz_level_add_node(level, "a", NULL, &(pcz_node_desc){.parent = node}, NULL));
        assert_handle(pcz_level_add_node(level, "a", NULL, &(pcz_node_desc){.zone = zone}, NULL));
        assert_handle(pcz_level_replicate(level, live, &copies[0], NULL, NULL));
        assert_handle(pcz_level_replicate(level, live, &copies[1], NULL, NULL));
    }
    assert_unchanged(s);
}

ONE_LEVEL_TEST(null_stale_and_made_up_handles) {
    const pcz_part part = load(s, FORMAT_1);
    const pcz_node node = node_named(s, "poster");
    const pcz_zone zone = zone_named(s, "hive");
    assert_done(s, pcz_level_unload(s->level, part));
    begin(s);
    try_handles(s, node, zone, part);
    try_handles(s, NO_NODE, NO_ZONE, (pcz_part){0});
    try_handles(s, (pcz_node){UINT64_MAX}, (pcz_zone){UINT64_MAX}, (pcz_part){UINT64_MAX});
}

/* The other world has had just the same calls. */
ONE_LEVEL_TEST(handles_and_meshes_of_another_world) {
    begin(s);
    pcz_world *world = NULL;
    pcz_level *other = NULL;
    pcz_part part;
    pcz_node node;
    pcz_zone zone;
    assert_ok(s->f, pcz_world_create(s->f->registry, NULL, &world));
    assert_done(s, pcz_level_create(world, NULL, &other));
    assert_done(s, pcz_level_load(other, FORMAT_1, NULL, &part));
    assert_done(s, pcz_level_find(other, "poster", &node));
    assert_done(s, pcz_zone_find(world, "hive", &zone));
    assert_argument(pcz_level_add_node(s->level, "a", pcz_level_mesh(other, node), NULL, NULL));
    try_handles(s, node, zone, part);
    pcz_world_destroy(world);
    pcz_level_destroy(other);
}

static void try_in_mesh(studio *s, float bad) {
    const pcz_surface *good = surface_of(s, "poster");
    const float values[12] = {bad};
    pcz_material materials[5];
    pcz_surface surfaces[8];
    for (size_t i = 0; i < 8; i++) {
        materials[i % 5] = *good->material;
        surfaces[i] = *good;
        surfaces[i].material = i < 5 ? &materials[i] : NULL;
    }
    materials[0].color[3] = materials[1].emissive[0] = materials[2].metallic = bad;
    materials[3].roughness = bad;
    materials[4].alpha_cutoff = isfinite(bad) ? -bad : bad;
    surfaces[5].positions = surfaces[6].uvs = surfaces[7].colors = values;
    for (size_t i = 0; i < 8; i++) {
        assert_argument(pcz_level_add_mesh(s->level, "a", &surfaces[i], 1, &(const pcz_mesh *){0}));
    }
}

ONE_LEVEL_TEST(numbers_that_are_not_finite_or_are_huge) {
    begin(s);
    pcz_level *level = s->level, *made = NULL;
    const pcz_node node = node_named(s, "poster");
    for (size_t i = 0; i < COUNT(bad_numbers); i++) {
        const double bad = bad_numbers[i];
        const pcz_load_desc land = {.bytes = "four", .byte_count = 4, .terrain_size = {1, bad, 1}};
        const pcz_node_desc descs[] = {{.position.x = bad}, {.scale = {1, 1, bad}}};
        const pcz_copy_desc copy = {.name = "a", .position.y = bad};
        const pcz_level_desc up = {.up = {isfinite(bad) ? bad : 0, bad, 0}};
        assert_argument(pcz_level_create(s->f->world, &up, &made));
        assert_argument(pcz_level_load(level, "land.raw", &land, NULL));
        assert_argument(pcz_level_add_node(level, "a", NULL, &descs[0], NULL));
        assert_argument(pcz_level_add_node(level, "a", NULL, &descs[1], NULL));
        assert_argument(pcz_level_replicate(level, node, &copy, NULL, NULL));
        try_in_mesh(s, isfinite(bad) ? 1e38f : (float)bad);
        const pcz_ray_part rays[] = {{{bad, 50, 9}, {0, 0, -1}, 0, 99},
                                     {{1, 50, 9}, {0, bad, -1}, 0, 99},
                                     {{1, 50, 9}, {0, 0, -1}, bad, 99}};
        for (size_t r = 0; r < 2 * COUNT(rays); r++) {
            const pcz_object object = {r % 2 ? node : node_named(s, "passenger"), 0};
            assert_false(pcz_level_refine(level, object, &rays[r / 2], &(double){0}));
        }
    }
    assert_argument(pcz_level_animate(level, 0, NAN));
    assert_unchanged(s);
    assert_done(s, pcz_level_animate(level, 0, INFINITY));
    assert_near(node_desc(s, "dancer").position.x, 8, 0);
    assert_done(s, pcz_level_animate(level, 0, -INFINITY));
    assert_near(node_desc(s, "dancer").position.x, 0, 0);
}

ONE_LEVEL_TEST(huge_counts_and_names) {
    begin(s);
    pcz_level *level = s->level;
    static char name[1 << 16];
    memcpy((char *)memset(name, 'n', sizeof name) + sizeof name - 5, ".glb", 5);
    const pcz_node node = node_named(s, "poster");
    const pcz_mesh *mesh = NULL;
    assert_null(pcz_level_finding(level, UINT32_MAX));
    assert_null(pcz_level_animation(level, UINT32_MAX));
    assert_level(s, pcz_level_animate(level, UINT32_MAX, 0), PCZ_ERROR_NOT_FOUND);
    assert_level(s, pcz_level_camera(level, UINT32_MAX, &(pcz_camera){0}), PCZ_ERROR_NOT_FOUND);
    assert_level(s, pcz_level_find(level, name, &(pcz_node){0}), PCZ_ERROR_NOT_FOUND);
    assert_level(s, pcz_level_property(level, node, name, &(pcz_option){0}), PCZ_ERROR_NOT_FOUND);
    assert_level(s, pcz_level_load(level, name, NULL, NULL), PCZ_ERROR_IO);
    assert_level(s, pcz_level_save(level, name), PCZ_ERROR_IO);
    assert_argument(pcz_level_add_node(level, name, NULL, NULL, NULL));
    assert_level(s, pcz_level_replicate(level, node, &(pcz_copy_desc){.name = name}, NULL, NULL),
                 PCZ_ERROR_LIMIT);

    const struct {
        pcz_load_desc desc;
        pcz_status status;
    } loads[] = {{{.name = name}, PCZ_ERROR_LIMIT},
                 {{.zone_type = name}, PCZ_ERROR_NOT_FOUND},
                 {{.flags = UINT32_MAX}, PCZ_ERROR_ARGUMENT},
                 {{.reserved = {1}}, PCZ_ERROR_ARGUMENT},
                 {{.bytes = name, .byte_count = UINT64_MAX}, PCZ_ERROR_LIMIT}};
    for (size_t i = 0; i < COUNT(loads); i++) {
        assert_level(s, pcz_level_load(level, FORMAT_1, &loads[i].desc, NULL), loads[i].status);
    }
    const pcz_load_desc land = {.bytes = "four",
                                .byte_count = 4,
                                .terrain_columns = UINT32_MAX,
                                .terrain_rows = UINT32_MAX};
    assert_level(s, pcz_level_load(level, "land.raw", &land, NULL), PCZ_ERROR_FORMAT);

    const pcz_surface good = *surface_of(s, "poster");
    pcz_surface surfaces[] = {good, good, good};
    pcz_material material = *good.material;
    pcz_image wide = *material.image, vast = wide;
    surfaces[0].vertex_count = surfaces[1].triangle_count = wide.width = UINT32_MAX;
    surfaces[2].material = &material;
    material.image = &vast;
    vast.byte_count = UINT64_MAX;
    for (size_t i = 0; i < COUNT(surfaces); i++) {
        assert_level(s, pcz_level_add_mesh(level, name, &surfaces[i], 1, &mesh), PCZ_ERROR_LIMIT);
    }
    assert_level(s, pcz_level_add_mesh(level, "a", &good, UINT32_MAX, &mesh), PCZ_ERROR_LIMIT);
    uint8_t pixels[8];
    assert_argument(pcz_image_decode(&wide, pixels, NULL));
    assert_level(s, pcz_image_decode(&vast, pixels, NULL), PCZ_ERROR_LIMIT);
    assert_unchanged(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(a_null_level),
        world_test(other_nulls),
        world_test(null_stale_and_made_up_handles),
        world_test(handles_and_meshes_of_another_world),
        world_test(numbers_that_are_not_finite_or_are_huge),
        world_test(huge_counts_and_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
