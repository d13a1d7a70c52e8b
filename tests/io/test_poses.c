/* Skins and morph targets, against glTF's formulas worked out vertex by vertex. */
#include "sketch.h"
#include "support/random.h"
#include "support/scenes.h"

#include <string.h>

enum { JOINTS = 5, VERTICES = 24, TARGETS = 2, KEYS = 3 };

typedef struct figure {
    float positions[VERTICES][3], joints[VERTICES][4], weights[VERTICES][4];
    float changes[TARGETS][VERTICES][3], morph_keys[KEYS][TARGETS];
    float binds[JOINTS][16];
} figure;

static void fill(rng *random, void *out, size_t size, double low, double high) {
    for (size_t i = 0; i < size / sizeof(float); i++) {
        ((float *)out)[i] = (float)rng_between(random, low, high);
    }
}

static figure random_figure(rng *random) {
    figure made;
    fill(random, &made, sizeof made, -1, 1);
    fill(random, made.weights, sizeof made.weights, 0, 1);
    for (size_t i = 0; i < VERTICES; i++) {
        float *weights = made.weights[i];
        const float total = weights[0] + weights[1];
        for (size_t k = 0; k < 4; k++) {
            made.joints[i][k] = (float)rng_below(random, JOINTS);
            weights[k] = k < 2 ? weights[k] / total : 0;
        }
    }
    return made;
}

/* Node 0 is "rig", which holds "figure" and the joints "0" to "4". */
static void write_figure(studio *s, rng *random, const figure *shape) {
    static const float times[KEYS] = {0, 1, 2};
    float turns[KEYS][4];
    for (size_t i = 0; i < KEYS; i++) {
        const pcz_quat q = rng_rotation(random);
        memcpy(turns[i], (float[]){(float)q.x, (float)q.y, (float)q.z, (float)q.w}, sizeof *turns);
    }
    sketch k;
    sketch_begin(&k);
    sketch_mesh(&k, *shape->positions, VERTICES / 3);
    sketch_accessor(&k, *shape->joints, VERTICES, 4);
    sketch_accessor(&k, *shape->weights, VERTICES, 4);
    sketch_accessor(&k, *shape->changes[0], VERTICES, 3);
    sketch_accessor(&k, *shape->changes[1], VERTICES, 3);
    assert_int_equal(sketch_accessor(&k, *shape->binds, (size_t)4 * JOINTS, 4), 7);
    sketch_accessor(&k, times, KEYS, 1);
    sketch_accessor(&k, *turns, KEYS, 4);
    sketch_accessor(&k, *shape->morph_keys, (size_t)KEYS * TARGETS, 1);
    sketch_set(&k, "'MAT4'", "accessors/7/type");
    sketch_set(&k, "5", "accessors/7/count");
    sketch_set(&k,
               "[{'attributes':{'POSITION':2,'JOINTS_0':3,'WEIGHTS_0':4},"
               "'targets':[{'POSITION':5},{'POSITION':6}]}]",
               "meshes/2/primitives");
    sketch_node(&k, SCENE, "'name':'rig','translation':[3,1,2]");
    sketch_node(&k, 0, "'name':'figure','mesh':2,'skin':0,'translation':[90,0,0],'scale':[2,3,4]");
    for (uint32_t i = 0; i < JOINTS; i++) {
        const pcz_vec3 at = rng_direction(random);
        sketch_node(&k, i ? 2 + (int)rng_below(random, i) : 0,
                    "'name':'%u','translation':[%g,%g,%g],'scale':[1,%g,1]", i, at.x, at.y, at.z,
                    rng_between(random, 0.5, 2));
    }
    sketch_set(&k, "[{'joints':[2,3,4,5,6],'inverseBindMatrices':7}]", "skins");
    sketch_set(&k,
               "[{'samplers':[{'input':8,'output':9},{'input':8,'output':10}],'channels':["
               "{'sampler':0,'target':{'node':2,'path':'rotation'}},"
               "{'sampler':0,'target':{'node':4,'path':'rotation'}},"
               "{'sampler':1,'target':{'node':1,'path':'weights'}}]}]",
               "animations");
    sketch_write(&k, s, "figure.gltf");
}

static pcz_vec3 through_node(const studio *s, const char *name, pcz_vec3 p) {
    pcz_transform t;
    assert_ok(s->f, pcz_node_world_transform(s->f->world, node_named(s, name), &t));
    return v3(t.x.x * p.x + t.y.x * p.y + t.z.x * p.z + t.origin.x,
              t.x.y * p.x + t.y.y * p.y + t.z.y * p.z + t.origin.y,
              t.x.z * p.x + t.y.z * p.y + t.z.z * p.z + t.origin.z);
}

static pcz_vec3 expected_vertex(const studio *s, const figure *shape, size_t vertex, double time) {
    const size_t key = (size_t)time;
    double p[3], bound[3];
    for (size_t axis = 0; axis < 3; axis++) {
        p[axis] = shape->positions[vertex][axis];
        for (size_t i = 0; i < TARGETS; i++) {
            const double from = shape->morph_keys[key][i], to = shape->morph_keys[key + 1][i];
            p[axis] +=
                (from + (to - from) * (time - (double)key)) * shape->changes[i][vertex][axis];
        }
    }
    pcz_vec3 sum = {0};
    for (size_t i = 0; i < 4; i++) {
        const int joint = (int)shape->joints[vertex][i];
        const float *m = shape->binds[joint];
        for (size_t row = 0; row < 3; row++) {
            bound[row] = m[row] * p[0] + m[4 + row] * p[1] + m[8 + row] * p[2] + m[12 + row];
        }
        const char name[] = {(char)('0' + joint), '\0'};
        sum = v3_add(sum, v3_scale(through_node(s, name, v3(bound[0], bound[1], bound[2])),
                                   shape->weights[vertex][i]));
    }
    return sum;
}

/* Also checks that its bounds hold them, and that a ray finds each triangle. */
static void find_vertices(const studio *s, const char *name, pcz_vec3 out[VERTICES]) {
    const pcz_node node = node_named(s, name);
    float posed[VERTICES][3];
    pcz_box box;
    assert_done(s, pcz_level_pose(s->level, node, 0, *posed, NULL));
    assert_ok(s->f, pcz_node_world_bounds(s->f->world, node, &box));
    for (size_t i = 0; i < VERTICES; i++) {
        const pcz_vec3 p = out[i] =
            through_node(s, name, v3(posed[i][0], posed[i][1], posed[i][2]));
        assert_true(p.x >= box.min.x && p.y >= box.min.y && p.z >= box.min.z);
        assert_true(p.x <= box.max.x && p.y <= box.max.y && p.z <= box.max.z);
    }
    assert_true(v3_distance(box.min, box.max) < 120);
    for (size_t i = 0; i < VERTICES; i += 3) {
        const pcz_vec3 middle = v3_scale(v3_add(out[i], v3_add(out[i + 1], out[i + 2])), 1.0 / 3);
        const pcz_vec3 normal =
            v3_unit(v3_cross(v3_sub(out[i + 1], out[i]), v3_sub(out[i + 2], out[i])));
        const pcz_ray_part ray = {
            .origin = v3_sub(middle, normal), .direction = normal, .from = 0.999, .to = 1.001};
        assert_true(pcz_level_refine(s->level, (pcz_object){node, 0}, &ray, &(double){0}));
    }
}

static void play(const studio *s, uint32_t animation, double time) {
    assert_done(s, pcz_level_animate(s->level, animation, time));
    update(s->f);
}

ONE_LEVEL_TEST(bounds_rays_and_vertices_follow_the_formulas) {
    for (uint32_t seed = 0; seed < seed_count(40); seed++) {
        rng random = {seed};
        const figure shape = random_figure(&random);
        studio_reset(s);
        write_figure(s, &random, &shape);
        load(s, "figure.gltf");
        assert_int_equal(surface_of(s, "figure")->flags, PCZ_SURFACE_DEFORMS);
        for (int step = 0; step < 5; step++) {
            const double time = rng_between(&random, 0, 1.999);
            pcz_vec3 found[VERTICES];
            play(s, 0, time);
            if (step == 4) {
                assert_ok(s->f,
                          pcz_node_set_position(s->f->world, node_named(s, "0"), v3(40, 0, 0)));
                assert_done(s, pcz_level_fit_poses(s->level));
                update(s->f);
            }
            find_vertices(s, "figure", found);
            for (size_t i = 0; i < VERTICES; i++) {
                assert_near(v3_distance(found[i], expected_vertex(s, &shape, i, time)), 0, 1e-4);
            }
        }
    }
}

ONE_LEVEL_TEST(a_pose_survives_copying_saving_and_a_change_of_up_axis) {
    rng random = {7};
    const figure shape = random_figure(&random);
    pcz_vec3 first[VERTICES], other[VERTICES];
    write_figure(s, &random, &shape);
    const pcz_part part = load(s, "figure.gltf");
    const pcz_copy_desc copy = {.name = "twin", .position = {3, 1, 2}};
    assert_done(s, pcz_level_replicate(s->level, node_named(s, "rig"), &copy, NULL, NULL));
    play(s, 0, 0.6);
    find_vertices(s, "figure", first);
    assert_done(s, pcz_level_unload(s->level, part));
    play(s, 0, 0.6);
    save_and_reopen(s, "twin.glb");
    find_vertices(s, "twin/figure", other);
    for (size_t i = 0; i < VERTICES; i++) {
        assert_near(v3_distance(first[i], other[i]), 0, 1e-4);
    }

    studio_reset(s);
    pcz_level_destroy(s->level);
    assert_done(s, pcz_level_create(s->f->world, &(pcz_level_desc){.up = {0, 0, 1}}, &s->level));
    load(s, "figure.gltf");
    save_and_reopen(s, "upright.glb");
    play(s, 0, 0.6);
    find_vertices(s, "figure", other);
    for (size_t i = 0; i < VERTICES; i++) {
        assert_near(v3_distance(v3(first[i].x, -first[i].z, first[i].y), other[i]), 0, 1e-4);
    }
}

ONE_LEVEL_TEST(a_leaf_that_morphs_opens_its_portal) {
    static const float times[] = {0, 1},
                       lifted[] = {0, 9, 0, 0, 9, 0, 0, 9, 0, 0, 9, 0, 0, 9, 0, 0, 9, 0};
    sketch k;
    const two_rooms rooms = sketch_two_rooms(&k);
    sketch_accessor(&k, times, 2, 1);
    sketch_accessor(&k, lifted, 6, 3);
    sketch_set(&k,
               "[{'primitives':[{'attributes':{'POSITION':0}}]},{'primitives':[{'attributes':{'"
               "POSITION':1}}]},"
               "{'primitives':[{'attributes':{'POSITION':1},'targets':[{'POSITION':3}]}]}]",
               "meshes");
    assert_int_equal(sketch_node(&k, rooms.a, "'name':'shutter','mesh':2"), 6);
    sketch_set(&k, "{'pcz_open':0}", "nodes/%d/extras",
               sketch_door(&k, rooms.a, "B-portal", v3(0, 0, 0), -1));
    sketch_set(&k,
               "[{'samplers':[{'input':2,'output':2}],"
               "'channels':[{'sampler':0,'target':{'node':6,'path':'weights'}}]}]",
               "animations");
    sketch_load(&k, s);
    assert_false(sees_named(s, v3(0, 0, 5), AHEAD, "crate"));
    play(s, 0, 1);
    assert_true(sees_named(s, v3(0, 0, 5), AHEAD, "crate"));
    play(s, 0, 0);
    assert_false(sees_named(s, v3(0, 0, 5), AHEAD, "crate"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(bounds_rays_and_vertices_follow_the_formulas),
        world_test(a_pose_survives_copying_saving_and_a_change_of_up_axis),
        world_test(a_leaf_that_morphs_opens_its_portal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
