/* The surface that is drawn: whole, close to the true one, and no more than is in view. */
#include "land.h"
#include "support/scenes.h"

/* What a mesh's floats may lose. */
static const double ROUNDING = 1e-3;

static uint32_t sample_number(const land *ground, pcz_vec3 point) {
    const pcz_vec3 offset = v3_sub(point, ground->origin);
    const uint32_t column = (uint32_t)lround(offset.x / ground->size.x * (ground->columns - 1));
    const uint32_t row = (uint32_t)lround(offset.z / ground->size.z * (ground->rows - 1));
    assert_near(v3_distance(point, land_point(ground, column, row)), 0, ROUNDING);
    return row * ground->columns + column;
}

/* Each edge adds a number of its own, which the same edge run backwards takes away. So two meshes
 * have the same sum only if they have the same outline, with no crack or T-junction. */
static uint64_t edge_sum(const land *ground, const triangle *face) {
    uint64_t sum = 0;
    for (int i = 0; i < 3; i++) {
        const uint64_t from = sample_number(ground, face->corners[i]);
        const uint64_t to = sample_number(ground, face->corners[(i + 1) % 3]);
        sum += rng_next(&(rng){from << 32 | to}) - rng_next(&(rng){to << 32 | from});
    }
    return sum;
}

static uint64_t true_outline(const land *ground) {
    uint64_t sum = 0;
    for (uint32_t row = 0; row + 1 < ground->rows; row++) {
        for (uint32_t column = 0; column + 1 < ground->columns; column++) {
            const pcz_vec3 middle = v3_mix(land_point(ground, column, row),
                                           land_point(ground, column + 1, row + 1), 0.5);
            for (int side = -1; side <= 1; side += 2) {
                triangle face;
                if (land_under(ground, v3_add(middle, v3(0.1 * side, 0, 0)), &face)) {
                    sum += edge_sum(ground, &face);
                }
            }
        }
    }
    return sum;
}

static bool is_within(const pcz_box *box, pcz_vec3 point) {
    return point.x >= box->min.x && point.y >= box->min.y && point.z >= box->min.z &&
           point.x <= box->max.x && point.y <= box->max.y && point.z <= box->max.z;
}

static pcz_camera camera_near(const land *ground, pcz_zone zone, rng *random) {
    const pcz_vec3 eye = v3_add(rng_in_box(random, land_box(ground)), v3(0, ground->size.y, 0));
    return (pcz_camera){.eye = eye,
                        .forward = v3_sub(rng_in_box(random, land_box(ground)), eye),
                        .fov = degrees(90),
                        .aspect = 1,
                        .zone = zone};
}

static void chunks_of_any_levels_make_one_surface_with_the_true_outline(void **state) {
    fixture *f = *state;
    uint32_t mixtures = 0;
    for (uint32_t seed = 0; seed < seed_count(24); seed++) {
        rng random = {seed};
        const uint32_t columns = 2 + rng_below(&random, 200);
        land ground = land_make(&random, columns, seed % 4 ? 2 + rng_below(&random, 150) : 129);
        if (seed % 3 == 0) {
            land_dig_holes(&ground, &random);
        }
        fixture_reset(f);
        const pcz_zone zone = add_land(f, &ground, (pcz_zone_desc){0});
        const pcz_camera near = camera_near(&ground, zone, &random);
        const pcz_chunks *seen = chunks_seen(f, camera_over(&ground, zone),
                                             (pcz_detail){100, 4 + seed % 24, .camera = &near});
        uint64_t outline = 0;
        uint32_t levels = 0;
        for (const pcz_chunk *chunk = seen->chunks; chunk < seen->chunks + seen->count; chunk++) {
            chunk_mesh mesh = mesh_of(f, chunk);
            for (uint32_t i = 0; i < chunk->triangle_count; i++) {
                const triangle face = mesh_triangle(chunk, &mesh, i);
                assert_true(triangle_normal(&face).y >= 0);
                assert_true(is_within(&chunk->bounds, face.corners[i % 3]));
                outline += edge_sum(&ground, &face);
            }
            levels |= 1u << chunk->level;
            mesh_release(&mesh);
        }
        assert_true(outline == true_outline(&ground));
        mixtures += (levels & (levels - 1)) != 0;
        land_release(&ground);
    }
    assert_true(mixtures >= 10);
}

/* For a camera like camera_near's: x and y run from -1 to 1, and z is the depth. */
static pcz_vec3 on_screen(const pcz_camera *camera, pcz_vec3 point) {
    const pcz_vec3 forward = v3_unit(camera->forward);
    const pcz_vec3 right = v3_unit(v3_cross(forward, v3(0, 1, 0)));
    const pcz_vec3 offset = v3_sub(point, camera->eye);
    const double depth = v3_dot(offset, forward);
    const double half = camera->ortho_height > 0 ? camera->ortho_height / 2 : depth;
    return v3(v3_dot(offset, right) / half, v3_dot(offset, v3_cross(right, forward)) / half, depth);
}

static bool is_in_view(pcz_vec3 spot) {
    return fabs(spot.x) < 1 && fabs(spot.y) < 1 && spot.z > 0;
}

/* The most pixels between a point of a chunk and the true surface below or above it. */
static double worst_pixels(fixture *f, const land *ground, const pcz_camera *camera,
                           const pcz_chunk *chunk, double screen_height, rng *random) {
    double worst = 0;
    chunk_mesh mesh = mesh_of(f, chunk);
    for (uint32_t i = 0; i < 8 * chunk->triangle_count; i++) {
        const triangle face = mesh_triangle(chunk, &mesh, i / 8);
        const pcz_vec3 drawn = v3_mix(
            v3_mix(face.corners[i % 3], face.corners[(i + 1) % 3], rng_between(random, 0, 1)),
            face.corners[(i + 2) % 3], i % 2 ? rng_between(random, 0, 1) : 0);
        triangle below;
        if (land_under(ground, drawn, &below)) {
            const pcz_vec3 truth = {drawn.x, triangle_height(&below, drawn), drawn.z};
            const pcz_vec3 a = on_screen(camera, drawn);
            const pcz_vec3 b = on_screen(camera, truth);
            assert_near(drawn.y, truth.y, chunk->error + ROUNDING);
            if (is_in_view(a) && is_in_view(b)) {
                worst = fmax(worst, hypot(a.x - b.x, a.y - b.y) * screen_height / 2);
            }
        }
    }
    mesh_release(&mesh);
    return worst;
}

static void the_drawn_surface_is_within_the_pixel_error(void **state) {
    fixture *f = *state;
    double closest = 0;
    for (uint32_t seed = 0; seed < seed_count(24); seed++) {
        rng random = {seed};
        const uint32_t columns = 10 + rng_below(&random, 150);
        land ground = land_make(&random, columns, 10 + rng_below(&random, 150));
        fixture_reset(f);
        pcz_camera camera = camera_near(&ground, add_land(f, &ground, (pcz_zone_desc){0}), &random);
        camera.ortho_height = seed % 4 ? 0 : 100;
        const double allowed = seed % 3 ? rng_between(&random, 2, 30) : 3;
        const pcz_chunks *seen =
            chunks_seen(f, camera, (pcz_detail){200, .pixel_error = seed % 3 ? allowed : 0});
        for (uint32_t i = 0; i < seen->count; i++) {
            const double pixels = worst_pixels(f, &ground, &camera, &seen->chunks[i], 200, &random);
            assert_near(pixels, 0, allowed);
            closest = fmax(closest, pixels / allowed);
        }
        land_release(&ground);
    }
    assert_true(closest > 0.4); /* and is not far finer than it need be */
}

/* A saddle is flat along every row and column, so all of its error is inside the quads. */
static void the_error_holds_in_quads_that_the_edge_cuts_short(void **state) {
    fixture *f = *state;
    for (uint32_t seed = 0; seed < seed_count(60); seed++) {
        rng random = {seed};
        land ground = land_make(&random, 10 + seed % 60, 2 + rng_below(&random, 6));
        for (uint32_t row = 0; row < ground.rows; row++) {
            for (uint32_t column = 0; column < ground.columns; column++) {
                land_set(&ground, column, row, column * row / 500.0);
            }
        }
        fixture_reset(f);
        const pcz_camera camera = camera_over(&ground, add_land(f, &ground, (pcz_zone_desc){0}));
        const pcz_chunks *seen = chunks_seen(f, camera, (pcz_detail){.pixel_error = 1e9});
        assert_int_equal(seen->count, 1);
        worst_pixels(f, &ground, &camera, seen->chunks, 1, &random);
        land_release(&ground);
    }
}

static bool is_listed(const pcz_chunks *seen, pcz_vec3 point) {
    for (uint32_t i = 0; i < seen->count; i++) {
        if (is_within(&seen->chunks[i].bounds, point)) {
            return true;
        }
    }
    return false;
}

static void a_room_gets_the_chunks_that_its_windows_show(void **state) {
    fixture *f = *state;
    land ground = land_make(&(rng){5}, 257, 257);
    ground.origin = v3(-128, -12, -256);
    ground.size = v3(256, 10, 256);
    const pcz_zone moor = add_land(f, &ground, (pcz_zone_desc){.flags = PCZ_ZONE_SKY});
    const pcz_zone room = add_room(f, "room", cube_of(5));
    pcz_portal windows[2];
    for (int i = 0; i < 2; i++) {
        windows[i] = add_door(f, room, moor, doorway_at(-5, 1.2 * i - 1.1, 1.2 * i - 0.1));
    }
    update(f);
    const pcz_detail finest = {.pixel_error = 1e-9};
    const uint32_t outside =
        chunks_seen(f, square_camera(moor, v3(0, 0, 0), v3(0, 0, -1)), finest)->count;
    const pcz_camera camera = square_camera(room, v3(0, 0, 0), v3(0, 0, -1));
    const pcz_chunks *seen = chunks_seen(f, camera, finest);
    assert_in_range(seen->count, 1, outside / 2);
    for (uint32_t i = 0; i < 257 * 256; i++) {
        const pcz_vec3 point = land_point(&ground, i % 257, i / 257);
        const pcz_vec3 glass = v3_scale(point, -5 / point.z);
        if (point.z < -5 && fabs(fabs(glass.x) - 0.6) < 0.5 && fabs(glass.y) < 1) {
            assert_true(is_listed(seen, point));
        }
    }
    for (uint32_t i = 0; i < seen->count; i++) {
        const pcz_box *box = &seen->chunks[i].bounds;
        assert_true(box->min.x < 1.11 / 5 * -box->min.z && box->max.x > 1.11 / 5 * box->min.z);
        for (uint32_t j = 0; j < i; j++) {
            assert_true(seen->chunks[i].key != seen->chunks[j].key);
        }
    }
    assert_true(cull(f, (pcz_view_desc){.camera = camera})->sky);

    for (int i = 0; i < 2; i++) {
        assert_ok(f, pcz_portal_set_openness(f->world, windows[i], 0));
    }
    update(f);
    assert_int_equal(chunks_seen(f, camera, finest)->count, 0);
    assert_false(cull(f, (pcz_view_desc){.camera = camera})->sky);
    land_release(&ground);
}

static void chunks_need_a_view_that_is_up_to_date_and_a_sound_detail(void **state) {
    fixture *f = *state;
    const pcz_chunks *seen;
    update(f);
    assert_status(f, pcz_view_chunks(f->view, f->world, NULL, &seen), PCZ_ERROR_ARGUMENT);
    cull(f, (pcz_view_desc){0});
    assert_ok(f, pcz_view_chunks(f->view, f->world, NULL, &seen));
    assert_int_equal(seen->count, 0);
    const pcz_detail bad[] = {{.screen_height = -1},
                              {.pixel_error = NAN},
                              {.camera = &(pcz_camera){.fov = NAN}},
                              {.reserved = {1}}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        assert_status(f, pcz_view_chunks(f->view, f->world, &bad[i], &seen), PCZ_ERROR_ARGUMENT);
    }
    add_cube(f, NO_ZONE, v3(0, 0, 0));
    update(f);
    assert_status(f, pcz_view_chunks(f->view, f->world, NULL, &seen), PCZ_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        land_test(chunks_of_any_levels_make_one_surface_with_the_true_outline),
        land_test(the_drawn_surface_is_within_the_pixel_error),
        land_test(the_error_holds_in_quads_that_the_edge_cuts_short),
        land_test(a_room_gets_the_chunks_that_its_windows_show),
        land_test(chunks_need_a_view_that_is_up_to_date_and_a_sound_detail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
