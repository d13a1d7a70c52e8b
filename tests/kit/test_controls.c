/* Keyframes, inverse kinematics and controllers of one's own. */
#include "support/random.h"
#include "support/scenes.h"

#include <pcz/kit/control.h>

static const float TIMES[] = {0, 2};

static pcz_controls *make_controls(fixture *f) {
    pcz_controls *controls = NULL;
    assert_ok(f, pcz_controls_create(f->world, &controls));
    return controls;
}

static pcz_controller add_ramp(fixture *f, pcz_controls *controls, pcz_keyed property,
                               const float *values, pcz_key_target target) {
    pcz_controller made = {0};
    const pcz_keyframes_desc desc = {
        {property, PCZ_INTERPOLATE_LINEAR, 2, TIMES, .values = values}, target, .period = 4};
    assert_ok(f, pcz_controls_add_keyframes(controls, &desc, &made));
    return made;
}

static void run_at(fixture *f, pcz_controls *controls, double seconds) {
    assert_ok(f, pcz_controls_run(controls, seconds));
    update(f);
}

ONE_WORLD_TEST(keys_blend_as_the_gltf_formulas_say) {
    double out[4];
    const float cubic[] = {9, 1, 3, -2, 5, 9};
    assert_ok(f, pcz_keys_sample(&(pcz_keys){PCZ_KEYED_OPENNESS, PCZ_INTERPOLATE_CUBIC, 2, TIMES,
                                             .values = cubic},
                                 0.5, out));
    assert_near(out[0], 0.84375 * 1 + 2 * 0.140625 * 3 + 0.15625 * 5 + 2 * -0.046875 * -2, 1e-12);
    assert_ok(f, pcz_keys_sample(&(pcz_keys){PCZ_KEYED_OPENNESS, PCZ_INTERPOLATE_STEP, 2, TIMES,
                                             .values = cubic},
                                 1.99, out));
    assert_near(out[0], 9, 0);
    const float turns[] = {0, 0, 0, 1, 0, -0.70710678f, 0, -0.70710678f};
    assert_ok(f, pcz_keys_sample(&(pcz_keys){PCZ_KEYED_ROTATION, PCZ_INTERPOLATE_LINEAR, 2, TIMES,
                                             .values = turns},
                                 0.5, out));
    assert_near(out[1], sin(degrees(22.5) / 2), 1e-7);
    assert_status(f, pcz_keys_sample(&(pcz_keys){0}, 0, out), PCZ_ERROR_ARGUMENT);
}

typedef struct lift {
    pcz_node car;
    hall h;
    pcz_light light;
} lift;

static lift build_lift(fixture *f, pcz_vec3 at) {
    const pcz_node car = add_node(f, (pcz_node_desc){.position = at});
    const pcz_zone inside =
        add_zone(f, (pcz_zone_desc){.carrier = car, .volume = {PCZ_VOLUME_BOX, .box = cube_of(2)}});
    const doorway door = doorway_at(-2, -1, 1);
    const pcz_portal_desc desc = {
        .zone = inside, .shape = doorway_shape(&door), .flags = PCZ_PORTAL_OUTER};
    const pcz_node lamp = add_node(f, (pcz_node_desc){.parent = car});
    return (lift){
        car,
        {.a = inside, .ab = add_portal(f, desc)},
        add_light(f, (pcz_light_desc){.node = lamp, .mobility = PCZ_MOBILITY_ADJUSTABLE})};
}

static void expect_lift(fixture *f, const lift *l, double share) {
    pcz_light_desc light;
    pcz_zone_desc zone;
    assert_ok(f, pcz_light_get(f->world, l->light, &light));
    assert_ok(f, pcz_zone_get(f->world, l->h.a, &zone));
    assert_near(portal_info(f, l->h.ab).openness, share, 1e-12);
    assert_near(light.color.x, share, 1e-5);
    assert_near(light.strength, share, 1e-5);
    assert_near(zone.air.fog_density, share, 1e-12);
    assert_near(zone.air.ambient.x, share, 1e-5);
}

ONE_WORLD_TEST(keyframes_drive_doors_lights_and_fog_and_a_copy_gets_its_own) {
    const lift first = build_lift(f, v3(0, 0, 0));
    const lift second = build_lift(f, v3(50, 0, 0));
    const pcz_node bystander = add_cube(f, NO_ZONE, v3(9, 0, 0));
    const pcz_key_target target = {bystander, first.light, first.h.ab, first.h.a};
    pcz_controls *controls = make_controls(f);
    const float ramp[] = {0, 0, 0, 0, 1, 1, 1, 1};
    add_ramp(f, controls, PCZ_KEYED_OPENNESS, ramp + 3, target);
    add_ramp(f, controls, PCZ_KEYED_STRENGTH, ramp + 3, target);
    add_ramp(f, controls, PCZ_KEYED_COLOR, ramp + 1, target);
    add_ramp(f, controls, PCZ_KEYED_AMBIENT, ramp + 1, target);
    add_ramp(f, controls, PCZ_KEYED_FOG, ramp, target);
    const pcz_controller walk = add_ramp(f, controls, PCZ_KEYED_POSITION, ramp + 1, target);
    assert_ok(f, pcz_controls_replicate(controls, first.car, second.car, 1));
    assert_int_equal(pcz_controls_count(controls), 11);
    run_at(f, controls, 9);
    expect_lift(f, &first, 0.5);
    expect_lift(f, &second, 0);
    assert_at(position_of(f, bystander), v3(0.5, 0.5, 0.5), 1e-12);

    assert_status(f, pcz_controls_replicate(controls, first.car, bystander, 0), PCZ_ERROR_ARGUMENT);
    assert_ok(f, pcz_node_destroy(f->world, first.car));
    assert_ok(f, pcz_controls_remove(controls, walk));
    assert_status(f, pcz_controls_remove(controls, walk), PCZ_ERROR_HANDLE);
    run_at(f, controls, 3.5);
    expect_lift(f, &second, 1);
    assert_int_equal(pcz_controls_count(controls), 5);
    pcz_controls_destroy(controls);
}

static pcz_status fall(void *state, pcz_world *world, double seconds) {
    return pcz_node_set_position(world, *(pcz_node *)state, v3(0, -1 / seconds, 0));
}

ONE_WORLD_TEST(a_controller_that_fails_stops_no_other_and_bad_keys_are_refused) {
    pcz_controls *controls = make_controls(f);
    const pcz_node stone = add_cube(f, NO_ZONE, v3(0, 0, 0));
    assert_ok(f, pcz_controls_add(
                     controls,
                     &(pcz_controller_desc){fall, NULL, &stone, .state_size = sizeof stone}, NULL));
    const float sizes[] = {2, 2, 0, 1, 1, 1};
    add_ramp(f, controls, PCZ_KEYED_SCALE, sizes, (pcz_key_target){.node = stone});
    assert_status(f, pcz_controls_run(controls, 0), PCZ_ERROR_ARGUMENT);
    pcz_node_desc now;
    assert_ok(f, pcz_node_get(f->world, stone, &now));
    assert_at(now.scale, v3(2, 2, 0), 1e-5);
    run_at(f, controls, 0.5);
    assert_at(position_of(f, stone), v3(0, -2, 0), 0);

    pcz_keyframes_desc desc = {
        .keys = {PCZ_KEYED_SCALE, PCZ_INTERPOLATE_STEP, 2, sizes, .values = sizes}};
    assert_status(f, pcz_controls_add_keyframes(controls, &desc, NULL), PCZ_ERROR_ARGUMENT);
    desc.keys.times = TIMES;
    assert_status(f, pcz_controls_add_keyframes(controls, &desc, NULL), PCZ_ERROR_HANDLE);
    pcz_controls_destroy(controls);
}

typedef struct arm {
    pcz_node body, shoulder, elbow, hand;
} arm;

static pcz_node add_joint(fixture *f, pcz_node parent, double length, rng *random) {
    const double size = rng_between(random, 0.5, 2);
    return add_node(f, (pcz_node_desc){.parent = parent,
                                       .position = v3_scale(rng_direction(random), length),
                                       .rotation = rng_rotation(random),
                                       .scale = {size, size, size}});
}

static arm build_arm(fixture *f, rng *random) {
    arm made = {.body = add_joint(f, NO_NODE, 3, random)};
    made.shoulder = add_joint(f, made.body, 1, random);
    made.elbow = add_joint(f, made.shoulder, 2, random);
    made.hand = add_joint(f, made.elbow, 2, random);
    return made;
}

static void expect_reaching(fixture *f, const arm *a, pcz_vec3 target, pcz_vec3 pole) {
    const pcz_vec3 shoulder = position_of(f, a->shoulder);
    const pcz_vec3 elbow = position_of(f, a->elbow);
    const double upper = v3_distance(shoulder, elbow);
    const double lower = v3_distance(elbow, position_of(f, a->hand));
    const pcz_vec3 forward = v3_unit(v3_sub(target, shoulder));
    const double reach =
        fmax(fabs(upper - lower), fmin(upper + lower, v3_distance(shoulder, target)));
    assert_at(position_of(f, a->hand), v3_step(shoulder, forward, reach), 1e-6);
    const pcz_vec3 normal = v3_unit(v3_cross(forward, v3_sub(pole, shoulder)));
    assert_near(v3_dot(normal, v3_sub(elbow, shoulder)), 0, 1e-6);
    assert_true(v3_dot(normal, v3_cross(forward, v3_sub(elbow, shoulder))) > -1e-6);
}

ONE_WORLD_TEST(a_hand_meets_its_target_or_points_at_it) {
    rng random = {3};
    for (uint32_t i = 0; i < seed_count(200); i++) {
        pcz_controls *controls = make_controls(f);
        const arm first = build_arm(f, &random);
        const arm second = build_arm(f, &random);
        const pcz_vec3 target = rng_in_box(&random, cube_of(5));
        const pcz_vec3 pole = rng_in_box(&random, cube_of(5));
        const pcz_reach_desc desc = {first.hand, add_cube(f, NO_ZONE, target),
                                     .pole = add_cube(f, NO_ZONE, pole)};
        assert_ok(f, pcz_controls_add_reach(controls, &desc, NULL));
        assert_ok(f, pcz_controls_replicate(controls, first.body, second.body, 0));
        run_at(f, controls, 0);
        expect_reaching(f, &first, target, pole);
        expect_reaching(f, &second, target, pole);
        assert_status(f,
                      pcz_controls_add_reach(
                          controls, &(pcz_reach_desc){first.shoulder, .target = desc.target}, NULL),
                      PCZ_ERROR_HANDLE);
        pcz_controls_destroy(controls);
    }
}

typedef struct meddler {
    pcz_controls *controls;
    const pcz_controller *self;
} meddler;

static pcz_status remove_self(void *state, pcz_world *world, double seconds) {
    const meddler *own = state;
    (void)world;
    (void)seconds;
    return pcz_controls_remove(own->controls, *own->self);
}

ONE_WORLD_TEST(a_running_controller_cannot_be_removed) {
    pcz_controller self = {0};
    const meddler own = {make_controls(f), &self};
    const pcz_controller_desc desc = {remove_self, .state = &own, .state_size = sizeof own};
    assert_ok(f, pcz_controls_add(own.controls, &desc, &self));
    assert_status(f, pcz_controls_run(own.controls, 0), PCZ_ERROR_BUSY);
    assert_ok(f, pcz_controls_remove(own.controls, self));
    pcz_controls_destroy(own.controls);
}

ONE_WORLD_TEST(a_copy_drives_the_second_of_two_like_lights) {
    const pcz_node holders[] = {add_node(f, (pcz_node_desc){0}), add_node(f, (pcz_node_desc){0})};
    pcz_light lights[4];
    for (uint32_t i = 0; i < 4; i++) {
        lights[i] = add_light(f, (pcz_light_desc){.node = holders[i / 2]});
    }
    pcz_controls *controls = make_controls(f);
    add_ramp(f, controls, PCZ_KEYED_STRENGTH, (const float[]){7, 7},
             (pcz_key_target){.light = lights[1]});
    assert_ok(f, pcz_controls_replicate(controls, holders[0], holders[1], 0));
    run_at(f, controls, 0);
    for (uint32_t i = 0; i < 4; i++) {
        pcz_light_desc desc;
        assert_ok(f, pcz_light_get(f->world, lights[i], &desc));
        assert_near(desc.strength, i % 2 ? 7 : 1, 0);
    }
    pcz_controls_destroy(controls);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(keys_blend_as_the_gltf_formulas_say),
        world_test(keyframes_drive_doors_lights_and_fog_and_a_copy_gets_its_own),
        world_test(a_controller_that_fails_stops_no_other_and_bad_keys_are_refused),
        world_test(a_hand_meets_its_target_or_points_at_it),
        world_test(a_running_controller_cannot_be_removed),
        world_test(a_copy_drives_the_second_of_two_like_lights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
