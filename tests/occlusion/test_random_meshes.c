/* Crumpled and holed meshes round the eye, held against rays at their triangles one by one. */
#include "props.h"

#include <pcz/plugin.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { MOST_SIDE = 40, MOST_FACETS = 40000, MOTES = 150, WIDTH = 96, HEIGHT = 64 };

/* A triangle in the world. */
typedef struct facet {
    pcz_vec3 corner, u, v;
    bool two_sided;
} facet;

typedef struct scene {
    rng random;
    site place;
    facet facets[MOST_FACETS];
    uint32_t facet_count;
    pcz_node motes[MOTES];
    pcz_view_desc desc;
    pcz_occlusion_desc settings;
    pcz_plane plane;
} scene;

static scene world;
static soup mesh;

static pcz_node_desc random_pose(scene *s) {
    pcz_node_desc desc = site_node(&s->place, rng_in_box(&s->random, cube_of(5)));
    desc.rotation = rng_chance(&s->random, 0.2) ? (pcz_quat){0} : rng_rotation(&s->random);
    desc.scale = rng_chance(&s->random, 0.6) ? v3(1, 1, 1) : rng_in_box(&s->random, cube_of(2));
    return desc;
}

static void place_mesh(fixture *f, scene *s, pcz_node_desc pose) {
    if (mesh.count > 0) {
        add_solid(f, &mesh, pose);
    }
    const bool mirrored = pose.scale.x * pose.scale.y * pose.scale.z < 0;
    for (uint32_t i = 0; i < mesh.count; i++) {
        pcz_vec3 at[3];
        for (uint32_t k = 0; k < 3; k++) {
            const pcz_vec3 own = v3_mul(soup_corner(&mesh, i, mirrored ? 2 - k : k), pose.scale);
            at[k] = v3_add(pose.position, v3_turn(pose.rotation, own));
        }
        assert_true(s->facet_count < MOST_FACETS);
        s->facets[s->facet_count++] =
            (facet){at[0], v3_sub(at[1], at[0]), v3_sub(at[2], at[0]), mesh.two_sided};
    }
    mesh.count = 0;
}

/* Flat, crumpled or rolled into a ball; whole or holed; and as one mesh or several that meet. */
static void add_cloth(fixture *f, scene *s) {
    static pcz_vec3 points[MOST_SIDE + 1][MOST_SIDE + 1];
    rng *random = &s->random;
    const uint32_t side = 1 + rng_below(random, rng_chance(random, 0.08) ? MOST_SIDE : 10);
    const double crumple = rng_chance(random, 0.3) ? 0 : rng_between(random, 0, 8.0 / side);
    const double holes = rng_chance(random, 0.5) ? 0 : 0.06;
    const bool ball = rng_chance(random, 0.3);
    for (uint32_t i = 0; i <= side; i++) {
        for (uint32_t j = 0; j <= side; j++) {
            const double u = (double)i / side;
            const double v = (double)j / side;
            const double ring = 3 * sin(v * TEST_PI);
            const pcz_vec3 at = ball ? v3(ring * cos(2 * TEST_PI * u), 3 * cos(v * TEST_PI),
                                          ring * sin(2 * TEST_PI * u))
                                     : v3(8 * u - 4, 8 * v - 4, 0);
            points[i][j] =
                ball && i == side ? points[0][j] : v3_step(at, rng_direction(random), crumple);
        }
    }
    const pcz_node_desc pose = random_pose(s);
    for (uint32_t i = 0; i < side; i++) {
        for (uint32_t j = 0; j < side; j++) {
            if (!rng_chance(random, holes)) {
                soup_add_triangle(&mesh, points[i][j], points[i + 1][j], points[i + 1][j + 1]);
            }
            soup_add_triangle(&mesh, points[i][j], points[i + 1][j + 1], points[i][j + 1]);
        }
        if (i + 1 == side || rng_chance(random, 1.0 / side)) {
            place_mesh(f, s, pose);
        }
    }
}

/* A wall with windows that are blind, open, or stand out from it. */
static void add_facade(fixture *f, scene *s) {
    for (int i = 0; i < 49; i++) {
        const int column = i % 7;
        const int row = i / 7;
        const bool window = column % 2 && row % 2;
        const double depth = window ? rng_between(&s->random, -0.35, 0.1) : 0;
        pcz_vec3 rim[4];
        pcz_vec3 pane[4];
        for (int k = 0; k < 4; k++) {
            rim[k] = v3(column - 3.5 + (k == 1 || k == 2), row - 3.5 + (k >= 2), 0);
            pane[k] = v3(rim[k].x, rim[k].y, depth);
        }
        for (int k = 0; window && k < 4; k++) {
            soup_add_quad(&mesh, rim[k], rim[(k + 1) % 4], pane[(k + 1) % 4], pane[k]);
        }
        if (!window || rng_chance(&s->random, 0.8)) {
            soup_add_quad(&mesh, pane[0], pane[1], pane[2], pane[3]);
        }
    }
    place_mesh(f, s, random_pose(s));
}

static void build(fixture *f, scene *s, uint32_t seed) {
    fixture_reset(f);
    snprintf(f->context, sizeof f->context, "seed %u", seed);
    s->random = (rng){seed};
    s->place = site_number(seed % SITE_COUNT);
    s->facet_count = 0;
    for (uint32_t left = 1 + rng_below(&s->random, 6); left > 0; left--) {
        mesh.two_sided = rng_chance(&s->random, 0.4);
        (rng_chance(&s->random, 0.3) ? add_facade : add_cloth)(f, s);
    }
    for (uint32_t i = 0; i < MOTES; i++) {
        s->motes[i] = site_cube(f, &s->place, rng_in_box(&s->random, cube_of(10)));
    }
    update(f);
}

static void choose_view(scene *s) {
    rng *random = &s->random;
    const facet *near = &s->facets[rng_below(random, s->facet_count)];
    pcz_camera camera = site_camera(&s->place, rng_in_box(random, cube_of(8)), AHEAD);
    if (rng_chance(random, 0.3)) {
        camera.eye = v3_step(near->corner, rng_direction(random), rng_between(random, 0, 0.5));
    }
    camera.forward = v3_unit(v3_step(v3_sub(near->corner, camera.eye), rng_direction(random), 1));
    camera.up = v3_unit(v3_cross(camera.forward, rng_direction(random)));
    camera.fov = degrees(rng_between(random, 20, 130));
    camera.aspect = rng_between(random, 0.7, 2);
    camera.z_near = rng_chance(random, 0.5) ? 0 : rng_between(random, 0, 2);
    camera.z_far = rng_chance(random, 0.7) ? 1000 : 9;
    camera.ortho_height = rng_chance(random, 0.25) ? rng_between(random, 2, 20) : 0;
    s->plane.normal = rng_direction(random);
    s->plane.offset = 2 - v3_dot(s->plane.normal, s->place.shift);
    s->settings = (pcz_occlusion_desc){.width = WIDTH, .height = HEIGHT, .least_size = 1};
    s->desc = (pcz_view_desc){.camera = camera,
                              .planes = &s->plane,
                              .plane_count = rng_chance(random, 0.25),
                              .order = PCZ_ORDER_FRONT_TO_BACK,
                              .occlusion = &s->settings};
}

/* The depth of the first triangle that is drawn on the sight line through a point of the screen. */
static double true_depth(const scene *s, double x, double y) {
    const pcz_camera *camera = &s->desc.camera;
    const bool parallel = camera->ortho_height > 0;
    const double half = parallel ? camera->ortho_height / 2 : tan(camera->fov / 2);
    const pcz_vec3 right = v3_cross(camera->forward, camera->up);
    const pcz_vec3 aside =
        v3_step(v3_scale(right, x * half * camera->aspect), camera->up, y * half);
    const pcz_vec3 from = parallel ? v3_add(camera->eye, aside) : camera->eye;
    const pcz_vec3 step = parallel ? camera->forward : v3_add(camera->forward, aside);
    double nearest = INFINITY;
    for (const facet *at = s->facets; at < s->facets + s->facet_count; at++) {
        const pcz_vec3 across = v3_cross(step, at->v);
        const double facing = v3_dot(at->u, across);
        const pcz_vec3 offset = v3_sub(from, at->corner);
        const double u = v3_dot(offset, across) / facing;
        if (!(u >= -1e-7 && u <= 1 + 1e-7) || (facing < 0 && !at->two_sided)) {
            continue;
        }
        const pcz_vec3 other = v3_cross(offset, at->u);
        const double v = v3_dot(step, other) / facing;
        const double depth = v3_dot(at->v, other) / facing;
        const double height = v3_dot(s->plane.normal, v3_step(from, step, depth)) + s->plane.offset;
        if (v >= -1e-7 && u + v <= 1 + 1e-7 && depth >= camera->z_near && depth <= camera->z_far &&
            (height >= 0 || !s->desc.plane_count)) {
            nearest = fmin(nearest, depth);
        }
    }
    return nearest;
}

static const pcz_depths *depths_of(fixture *f) {
    const pcz_depths *buffer = NULL;
    assert_ok(f, pcz_view_depths(f->view, &buffer));
    return buffer;
}

typedef struct tally {
    uint32_t rays, met, covered, tight;
} tally;

/* Most rays go through the corners and the sides of pixels, where a fault would be. */
static void audit_buffer(fixture *f, scene *s, tally *sum) {
    const pcz_depths *buffer = depths_of(f);
    for (uint32_t i = 0; i < buffer->width * buffer->height; i++) {
        const float kept = buffer->depths[i];
        const bool by_gap = (i % WIDTH && isinf(buffer->depths[i - 1]) != isinf(kept)) ||
                            (i >= WIDTH && isinf(buffer->depths[i - WIDTH]) != isinf(kept));
        const bool sampled = rng_chance(&s->random, 0.04);
        if (!sampled && (!by_gap || isinf(kept))) {
            continue;
        }
        const uint32_t row = i / WIDTH;
        const double x = i % WIDTH + fmin(fmax(rng_between(&s->random, -1, 2), 0), 1);
        const double y = row + fmin(fmax(rng_between(&s->random, -1, 2), 0), 1);
        const double depth = true_depth(s, 2 * x / WIDTH - 1, 1 - 2 * y / HEIGHT);
        if (depth > kept) {
            fail_msg("the ray at (%g, %g) goes to %.9g, past %.9g", x, y, depth, kept);
        }
        sum->rays++;
        sum->met += sampled && isfinite(depth);
        sum->covered += sampled && isfinite(kept);
        sum->tight += sampled && isfinite(kept) && kept < depth + 1;
    }
}

/* Returns how many are hidden. */
static uint32_t audit_motes(fixture *f, scene *s, const pcz_visible *visible) {
    const pcz_camera *camera = &s->desc.camera;
    uint32_t hidden = 0;
    for (uint32_t i = 0; i < MOTES; i++) {
        if (sees(visible, s->motes[i]) || explain(f, s->motes[i])->reason != PCZ_REASON_BLOCKED) {
            continue;
        }
        assert_true(explain(f, s->motes[i])->blocker.bits);
        hidden++;
        for (int k = 0; k < 8; k++) {
            const pcz_vec3 corner = v3(k & 1 ? 0.1 : -0.1, k & 2 ? 0.1 : -0.1, k & 4 ? 0.1 : -0.1);
            const pcz_vec3 at = v3_add(v3_sub(position_of(f, s->motes[i]), camera->eye),
                                       v3_turn(s->place.turn, corner));
            const double depth = v3_dot(at, camera->forward);
            const double half =
                camera->ortho_height > 0 ? camera->ortho_height / 2 : depth * tan(camera->fov / 2);
            const double x =
                v3_dot(at, v3_cross(camera->forward, camera->up)) / half / camera->aspect;
            const double y = v3_dot(at, camera->up) / half;
            assert_true(fabs(x) > 1 || fabs(y) > 1 || true_depth(s, x, y) < depth);
        }
    }
    return hidden;
}

ONE_WORLD_TEST(no_ray_goes_past_the_buffer) {
    tally sum = {0};
    uint32_t hidden = 0;
    for (uint32_t seed = 0; seed < seed_count(150); seed++) {
        build(f, &world, seed);
        for (int i = 0; i < 4; i++) {
            choose_view(&world);
            hidden += audit_motes(f, &world, cull_occluded(f, world.desc));
            audit_buffer(f, &world, &sum);
        }
    }
    print_message("# %u rays; of %u that met a mesh, %u covered and %u tightly; %u motes hidden\n",
                  sum.rays, sum.met, sum.covered, sum.tight, hidden);
    assert_true(sum.covered > 0.8 * sum.met && sum.tight > 0.65 * sum.met && hidden > 1000);
}

typedef struct outcome {
    uint32_t object_count, blockers_drawn;
    uint32_t slots[MOTES + 6 * MOST_SIDE];
    float depths[WIDTH * HEIGHT];
} outcome;

static void take_outcome(fixture *f, const scene *s, outcome *out) {
    const pcz_visible *visible = cull_occluded(f, s->desc);
    const pcz_depths *buffer = depths_of(f);
    memset(out, 0, sizeof *out);
    out->object_count = visible->object_count;
    out->blockers_drawn = visible->blockers_drawn;
    for (uint32_t i = 0; i < visible->object_count; i++) {
        out->slots[i] = PCZ_SLOT(visible->objects[i].node);
    }
    for (uint32_t i = 0; i < buffer->width * buffer->height; i++) {
        out->depths[i] = buffer->depths[i];
    }
}

typedef struct thread_task {
    pthread_t thread;
    void (*task)(void *work, uint32_t index);
    void *work;
    uint32_t index;
} thread_task;

static void *run_task(void *given) {
    const thread_task *own = given;
    own->task(own->work, own->index);
    return NULL;
}

static void run_on_threads(void *user, void (*task)(void *, uint32_t), void *work, uint32_t count) {
    thread_task tasks[16];
    ++*(uint32_t *)user;
    assert_true(count <= COUNT_OF(tasks));
    for (uint32_t i = count; i-- > 0;) {
        tasks[i] = (thread_task){.task = task, .work = work, .index = i};
        assert_int_equal(pthread_create(&tasks[i].thread, NULL, run_task, &tasks[i]), 0);
    }
    for (uint32_t i = 0; i < count; i++) {
        pthread_join(tasks[i].thread, NULL);
    }
}

static void assert_outcome(fixture *f, const char *doing, const outcome *expected) {
    static outcome found;
    f->doing = doing;
    take_outcome(f, &world, &found);
    assert_memory_equal(&found, expected, sizeof found);
}

/* A copy of the type "default" that has no extensions. */
static pcz_zone_type plain_type;
static const pcz_zone_type *list_type;

static pcz_status create_plain(const pcz_zone_type *type, const pcz_host *host,
                               const pcz_index_desc *desc, pcz_index **out) {
    (void)type;
    return list_type->create(list_type, host, desc, out);
}

const pcz_plugin *pcz_zone_default_entry(uint32_t host_abi);

static const pcz_plugin *plain_entry(uint32_t host_abi) {
    static const pcz_zone_type *const types[] = {&plain_type};
    static const pcz_plugin plugin = {sizeof plugin, PCZ_ABI, "plain", .type_count = 1,
                                      .types = types};
    list_type = pcz_zone_default_entry(host_abi)->types[0];
    plain_type = *list_type;
    plain_type.name = "plain";
    plain_type.create = create_plain;
    plain_type.extension = NULL;
    return &plugin;
}

ONE_WORLD_TEST(instructions_bands_and_zone_types_change_no_bit) {
    static const char *const sets[] = {"sse2", "avx2", "neon"};
    static const char *const types[] = {"plain", "default", "bsp"};
    static outcome expected;
    uint32_t vector_runs = 0;
    uint32_t job_runs = 0;
    assert_ok(f, pcz_registry_add(f->registry, plain_entry));
    for (uint32_t seed = 0; seed < seed_count(120); seed++) {
        build(f, &world, seed);
        choose_view(&world);
        world.desc.flags = PCZ_VIEW_OCCLUSION;
        world.settings.simd = "scalar";
        take_outcome(f, &world, &expected);
        for (uint32_t i = 0; i < COUNT_OF(sets); i++) {
            world.settings.simd = sets[i];
            if (pcz_view_cull(f->view, f->world, &world.desc, (const pcz_visible *[1]){0}) ==
                PCZ_OK) {
                assert_outcome(f, sets[i], &expected);
                vector_runs++;
            }
        }
        world.settings.simd = NULL;
        const pcz_jobs jobs = {run_on_threads, &job_runs, .width = 2 + seed % 20};
        world.settings.jobs = &jobs;
        assert_outcome(f, "bands", &expected);
        world.settings.jobs = NULL;
        for (uint32_t i = 0; i < COUNT_OF(types); i++) {
            assert_ok(f, pcz_zone_set_type(f->world, outdoors(f), types[i], NULL, 0));
            update(f);
            assert_outcome(f, types[i], &expected);
        }
        const size_t requests = f->memory.requests;
        assert_outcome(f, "a warm view", &expected);
        assert_int_equal(f->memory.requests, requests);
    }
    assert_true(job_runs > 0);
#if defined(__x86_64__) || defined(__aarch64__)
    assert_true(vector_runs > 0);
#endif
}

ONE_WORLD_TEST(a_smaller_budget_only_lists_more) {
    uint32_t widened = 0;
    for (uint32_t seed = 0; seed < seed_count(60); seed++) {
        build(f, &world, seed);
        choose_view(&world);
        bool listed[MOTES] = {0};
        const uint64_t needed = cull_occluded(f, world.desc)->blocker_edges;
        for (world.settings.budget = 1 << 16; world.settings.budget > 0;
             world.settings.budget /= 4) {
            const pcz_visible *visible = cull_occluded(f, world.desc);
            assert_true(visible->blocker_edges <= world.settings.budget);
            assert_int_equal(visible->exact, needed <= world.settings.budget);
            for (uint32_t i = 0; i < MOTES; i++) {
                const bool now = sees(visible, world.motes[i]);
                assert_true(now || !listed[i]);
                widened += now && !listed[i] && !visible->exact;
                listed[i] = now;
            }
        }
    }
    assert_true(widened > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(no_ray_goes_past_the_buffer),
        world_test(instructions_bands_and_zone_types_change_no_bit),
        world_test(a_smaller_budget_only_lists_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
