/* A terrain among other things: objects, caves, carriers, other tiles, and changes of type. */
#include "land.h"
#include "support/scenes.h"

#include <stdlib.h>
#include <string.h>

#define DOWN v3(0, -1, 0)

/* Level at y = 0, from the origin to (64, 0, 64). */
static land make_plain(void) {
    return (land){65,
                  65,
                  .reals = zeroed(65 * 65, sizeof(float)),
                  .holes = zeroed(64 * 64, 1),
                  .size = {64, 1, 64},
                  .chunk_size = 8};
}

static double drop_on(fixture *f, pcz_zone zone, double x, double z) {
    const pcz_hits *hits = cast_ray(f, (pcz_ray_desc){{x, 10, z}, DOWN, .zone = zone});
    return hits->count ? hits->hits[0].distance : -1;
}

static void the_ground_takes_its_turn_among_a_rays_hits(void **state) {
    fixture *f = *state;
    land ground = make_plain();
    const pcz_zone zone = add_land(f, &ground, (pcz_zone_desc){0});
    const pcz_node buried = add_cube(f, zone, v3(5, -2, 5));
    const pcz_node bird = add_cube(f, zone, v3(5, 2, 5));
    update(f);
    pcz_ray_desc ray = {{5, 10, 5}, DOWN, .zone = zone, .mode = PCZ_RAY_ALL};
    const pcz_hits *hits = cast_ray(f, ray);
    assert_int_equal(hits->count, 3);
    assert_same(hits->hits[0].node, bird);
    assert_same(hits->hits[1].node, NO_NODE);
    assert_same(hits->hits[2].node, buried);

    ray.mode = PCZ_RAY_NEAREST;
    assert_same(cast_ray(f, ray)->hits[0].node, bird);
    ray.ignore = bird;
    assert_near(cast_ray(f, ray)->hits[0].distance, 10, 1e-9);
    ray.mode = PCZ_RAY_ANY;
    assert_int_equal(cast_ray(f, ray)->count, 1);
    land_release(&ground);
}

static void a_ray_goes_down_a_hole_into_a_cave(void **state) {
    fixture *f = *state;
    land ground = make_plain();
    ground.holes[20 * 64 + 10] = 1;
    const pcz_zone zone = add_land(f, &ground, (pcz_zone_desc){0});
    const pcz_zone cave = add_room(f, "cave", (pcz_box){{0, -9, 0}, {30, -1, 30}});
    const pcz_vec3 mouth[] = {{9, -1, 19}, {9, -1, 23}, {13, -1, 23}, {13, -1, 19}};
    add_portal(f, (pcz_portal_desc){.zone = zone,
                                    .target = cave,
                                    .shape = {.corner_count = 4, .corners = mouth}});
    add_cube(f, cave, v3(10.5, -5, 20.5));
    add_cube(f, cave, v3(11.5, -5, 20.5));
    update(f);
    assert_near(drop_on(f, zone, 10.5, 20.5), 14.9, 1e-6);
    assert_near(drop_on(f, zone, 11.5, 20.5), 10, 1e-6);
    land_release(&ground);
}

static void terrain_moves_and_turns_with_its_carrier(void **state) {
    fixture *f = *state;
    land ground = make_plain();
    ground.origin = v3(0, 2, 0);
    const pcz_node carrier =
        add_node(f, (pcz_node_desc){.position = {1e7, 0, 0},
                                    .rotation = turn_about(v3(1, 0, 0), degrees(90))});
    const pcz_zone zone = add_land(f, &ground, (pcz_zone_desc){.carrier = carrier});
    add_cube(f, zone, v3(1e7 + 5000, 0, 0));
    move_node(f, carrier, v3(1e7, 0, 1));

    const pcz_vec3 above = {1e7 + 8, -8, 10};
    pcz_ground found;
    assert_ok(f, pcz_zone_ground(f->world, zone, above, &found));
    assert_near(v3_distance(found.position, v3(1e7 + 8, -8, 3)), 0, 1e-6);
    assert_near(found.normal.z, 1, 1e-9);
    assert_near(cast_ray(f, (pcz_ray_desc){above, AHEAD, .zone = zone})->hits[0].distance, 7, 1e-6);
    pcz_box bounds;
    assert_ok(f, pcz_zone_geometry_bounds(f->world, zone, &bounds));
    assert_near(v3_distance(bounds.min, v3(1e7, -64, 3)), 0, 1e-4);

    const pcz_chunks *seen = chunks_seen(f, square_camera(zone, above, AHEAD), (pcz_detail){0});
    assert_int_equal(seen->count, 1);
    chunk_mesh mesh = mesh_of(f, seen->chunks);
    const triangle face = mesh_triangle(seen->chunks, &mesh, 0);
    assert_near(v3_distance(face.corners[0], v3(1e7, 0, 3)), 0, 1e-6);
    assert_true(triangle_normal(&face).z > 0);
    mesh_release(&mesh);
    land_release(&ground);
}

static void tiles_are_box_zones_in_the_default_zone(void **state) {
    fixture *f = *state;
    land ground = make_plain();
    pcz_zone tiles[2];
    for (int i = 0; i < 2; i++) {
        ground.origin = v3(64 * i, 0, 0);
        const pcz_shape shape = {PCZ_SHAPE_BOX, .center = {32 + 64 * i, 0, 32},
                                 .half_size = {32, 5, 32}};
        const pcz_volume volume = {PCZ_VOLUME_BOX, .box = box_round(shape.center, shape.half_size)};
        tiles[i] = add_land(f, &ground, (pcz_zone_desc){.volume = volume});
        add_portal(f, (pcz_portal_desc){.zone = outdoors(f), .target = tiles[i], .shape = shape});
    }
    update(f);
    const pcz_camera camera = square_camera(NO_ZONE, v3(10, 2, 32), v3(1, 0, 0));
    const pcz_chunks *seen = chunks_seen(f, camera, (pcz_detail){0});
    assert_int_equal(seen->count, 2);
    assert_same(seen->chunks[1].zone, tiles[1]);
    const pcz_hits *hits = cast_ray(f, (pcz_ray_desc){camera.eye, .direction = {90, -2, 0}});
    assert_int_equal(hits->count, 1);
    assert_same(hits->hits[0].zone, tiles[1]);
    assert_near(hits->hits[0].distance, hypot(90, 2), 1e-6);
    assert_near(drop_on(f, NO_ZONE, 64.001, 7), 10, 1e-9);
    land_release(&ground);
}

static void a_surface_is_lost_only_on_request(void **state) {
    fixture *f = *state;
    land ground = make_plain();
    const pcz_zone zone = add_land(f, &ground, (pcz_zone_desc){.name = "moor"});
    const pcz_node buried = add_cube(f, zone, v3(5, -2, 5));
    update(f);
    assert_status(f, pcz_zone_set_type(f->world, zone, "octree", NULL, 0), PCZ_ERROR_UNSUPPORTED);
    assert_status(f, pcz_zone_set_type(f->world, zone, "terrain", NULL, 0), PCZ_ERROR_UNSUPPORTED);
    assert_status(f, pcz_registry_unload(f->registry, "zone_terrain", "octree"),
                  PCZ_ERROR_UNSUPPORTED);
    assert_non_null(strstr(pcz_registry_error(f->registry), "'moor' would lose its surface"));
    assert_near(drop_on(f, zone, 5, 5), 10, 1e-9);

    pcz_option options[LAND_OPTION_COUNT];
    ground.origin.y = 1;
    land_options(&ground, options);
    assert_ok(f, pcz_zone_set_type(f->world, zone, "terrain", options, LAND_OPTION_COUNT));
    assert_near(drop_on(f, zone, 5, 5), 9, 1e-9);

    assert_ok(f, pcz_zone_drop_geometry(f->world, zone));
    assert_ok(f, pcz_registry_unload(f->registry, "zone_terrain", "octree"));
    assert_non_null(hit_on(cast_ray(f, (pcz_ray_desc){{5, 10, 5}, DOWN, .zone = zone}), buried));
    pcz_box bounds;
    assert_status(f, pcz_zone_geometry_bounds(f->world, zone, &bounds), PCZ_ERROR_NOT_FOUND);
    land_release(&ground);
}

static void the_ground_stays_whichever_allocation_fails(void **state) {
    fixture *f = *state;
    land ground = make_plain();
    pcz_option options[LAND_OPTION_COUNT];
    land_options(&ground, options);
    const pcz_zone_desc desc = {NULL, "terrain", options, .option_count = LAND_OPTION_COUNT};
    uint32_t faults = 0;
    for (size_t granted = 0, refusals = 1; refusals > 0; granted++) {
        fixture_reset(f);
        const size_t before = f->memory.refusals;
        counting_allocator_fail_once(&f->memory, granted);
        pcz_zone zone;
        const pcz_update *report;
        const pcz_status made = pcz_zone_create(f->world, &desc, &zone);
        if (made == PCZ_OK &&
            pcz_node_create(f->world, &(pcz_node_desc){.zone = zone, .bounds = cube_of(1)}, NULL) ==
                PCZ_OK &&
            pcz_world_update(f->world, &report) == PCZ_OK) {
            faults += report->plugin_faults;
        }
        counting_allocator_recover(&f->memory);
        refusals = f->memory.refusals - before;
        assert_true(made == PCZ_OK || made == PCZ_ERROR_MEMORY);
        for (int round = 0; made == PCZ_OK && round < 4; round++) {
            update(f);
            assert_near(drop_on(f, zone, 5, 5), 10, 1e-9);
            assert_int_equal(chunks_seen(f, camera_over(&ground, zone), (pcz_detail){0})->count, 1);
        }
    }
    assert_true(faults > 0);
    land_release(&ground);
}

static void a_mask_hides_the_ground_from_views_and_rays(void **state) {
    fixture *f = *state;
    land ground = make_plain();
    pcz_option options[LAND_OPTION_COUNT + 1] = {{"mask", PCZ_OPTION_INTEGER, .integer = 2}};
    land_options(&ground, options + 1);
    const pcz_zone zone = add_zone(
        f, (pcz_zone_desc){NULL, "terrain", options, .option_count = LAND_OPTION_COUNT + 1});
    update(f);
    for (uint32_t mask = 1; mask <= 2; mask++) {
        const pcz_ray_desc ray = {{5, 10, 5}, DOWN, .zone = zone, .mask = mask};
        const pcz_chunks *seen;
        cull(f, (pcz_view_desc){.camera = camera_over(&ground, zone), .mask = mask});
        assert_ok(f, pcz_view_chunks(f->view, f->world, NULL, &seen));
        assert_int_equal(seen->count, mask == 2);
        assert_int_equal(cast_ray(f, ray)->count, mask == 2);
    }
    land_release(&ground);
}

static void bad_options_are_refused_by_name(void **state) {
    fixture *f = *state;
    land ground = make_plain();
    const pcz_option bad[] = {
        {"heights", PCZ_OPTION_BYTES, .bytes = ground.reals, .byte_count = 65 * 65 * 4 - 1},
        {"holes", PCZ_OPTION_BYTES, .bytes = ground.reals, .byte_count = 65 * 65},
        {"format", PCZ_OPTION_STRING, .string = "u8"},
        {"columns", PCZ_OPTION_INTEGER, .integer = 1},
        {"rows", PCZ_OPTION_INTEGER, .integer = INT64_MAX},
        {"size_y", PCZ_OPTION_REAL, .real = 0},
        {"origin_z", PCZ_OPTION_REAL, .real = INFINITY},
        {"chunk_size", PCZ_OPTION_INTEGER, .integer = 33},
        {"pixel_error", PCZ_OPTION_REAL, .real = -1},
        {"mask", PCZ_OPTION_INTEGER, .integer = -1}};
    pcz_option options[LAND_OPTION_COUNT + 1];
    pcz_zone_desc desc = {.type = "terrain", .options = options};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        land_options(&ground, options);
        uint32_t place = 0;
        while (place < LAND_OPTION_COUNT && strcmp(options[place].name, bad[i].name) != 0) {
            place++;
        }
        options[place] = bad[i];
        desc.option_count = LAND_OPTION_COUNT + (place == LAND_OPTION_COUNT);
        assert_status(f, pcz_zone_create(f->world, &desc, NULL), PCZ_ERROR_ARGUMENT);
        assert_non_null(strstr(pcz_world_error(f->world), bad[i].name));
    }
    ground.reals[65 * 65 - 1] = NAN;
    desc.option_count = LAND_OPTION_COUNT;
    assert_status(f, pcz_zone_create(f->world, &desc, NULL), PCZ_ERROR_ARGUMENT);
    assert_non_null(strstr(pcz_world_error(f->world), "NaN"));
    land_release(&ground);
}

static void a_large_terrain_holds_under_four_bytes_a_sample(void **state) {
    fixture *f = *state;
    const size_t side = 4097;
    uint16_t *heights = zeroed(side * side, sizeof *heights);
    const pcz_option options[] = {
        {"heights", PCZ_OPTION_BYTES, .bytes = heights, .byte_count = side * side * 2},
        {"columns", PCZ_OPTION_INTEGER, .integer = (int64_t)side},
        {"rows", PCZ_OPTION_INTEGER, .integer = (int64_t)side}};
    add_zone(f, (pcz_zone_desc){.type = "terrain", .options = options, .option_count = 3});
    free(heights);
    print_message("# %.3f bytes a sample\n", (double)f->memory.live_bytes / (double)(side * side));
    assert_in_range(f->memory.live_bytes, 2 * side * side, 4 * side * side);
}

static void tiles_that_share_their_edge_samples_agree_along_the_seam(void **state) {
    fixture *f = *state;
    rng random = {4};
    land west = land_make(&random, 20, 27);
    land east = land_make(&random, 13, 27);
    east.origin = v3_add(west.origin, v3(west.size.x, 0, 0));
    east.size = v3(east.size.x, west.size.y, west.size.z);
    for (uint32_t row = 0; row < west.rows; row++) {
        const bool high = rng_chance(&random, 0.5); /* both formats hold 0 and 1 exactly */
        land_set(&west, west.columns - 1, row, high);
        land_set(&east, 0, row, high);
    }
    const pcz_zone tiles[] = {add_land(f, &west, (pcz_zone_desc){0}),
                              add_land(f, &east, (pcz_zone_desc){0})};
    update(f);
    for (uint32_t i = 0; i < 100; i++) {
        const pcz_vec3 point = v3_add(east.origin, v3(0, 0, rng_between(&random, 0, east.size.z)));
        pcz_ground found[2];
        assert_ok(f, pcz_zone_ground(f->world, tiles[0], point, &found[0]));
        assert_ok(f, pcz_zone_ground(f->world, tiles[1], point, &found[1]));
        assert_at(found[0].position, found[1].position, 1e-9);
    }
    land_release(&west);
    land_release(&east);
}

static void the_ground_does_not_come_into_a_cellar_that_is_sunk_in_it(void **state) {
    fixture *f = *state;
    land ground = make_plain();
    const pcz_zone moor = add_land(f, &ground, (pcz_zone_desc){0});
    const pcz_zone cellar = add_room(f, "cellar", box_round(v3(5, 0, 5), v3(2, 20, 2)));
    update(f);
    const pcz_zone starts[] = {cellar, moor};
    for (uint32_t outside = 0; outside < 2; outside++) {
        const pcz_camera camera = square_camera(starts[outside], v3(5, 1, 5), DOWN);
        assert_int_equal(chunks_seen(f, camera, (pcz_detail){0})->count, outside);
        assert_int_equal(cast_ray(f, (pcz_ray_desc){camera.eye, DOWN, .zone = camera.zone})->count,
                         outside);
    }
    land_release(&ground);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        land_test(the_ground_takes_its_turn_among_a_rays_hits),
        land_test(a_ray_goes_down_a_hole_into_a_cave),
        land_test(terrain_moves_and_turns_with_its_carrier),
        land_test(tiles_are_box_zones_in_the_default_zone),
        land_test(a_surface_is_lost_only_on_request),
        land_test(the_ground_stays_whichever_allocation_fails),
        land_test(a_mask_hides_the_ground_from_views_and_rays),
        land_test(bad_options_are_refused_by_name),
        land_test(a_large_terrain_holds_under_four_bytes_a_sample),
        land_test(tiles_that_share_their_edge_samples_agree_along_the_seam),
        land_test(the_ground_does_not_come_into_a_cellar_that_is_sunk_in_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
