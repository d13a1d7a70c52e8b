/* The level tools on worlds built in code, which can have faults that an importer would repair. */
#include "support/scenes.h"

#include <pcz/level_check.h>

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PLAN_PATH BUILD_FOLDER "/plan.svg"

static pcz_level *level_of(fixture *f) {
    pcz_level *level = NULL;
    assert_ok(f, pcz_level_create(f->world, NULL, &level));
    return level;
}

/* Of `count` faults, one as "kind subject: message" must have that start and hold `inside`. */
static void expect_faults(fixture *f, uint32_t count, const char *start, const char *inside) {
    update(f);
    pcz_level *level = level_of(f);
    pcz_faults *faults = NULL;
    assert_ok(f, pcz_level_check(level, &faults, NULL));
    pcz_level_destroy(level);
    bool found = count == 0;
    uint32_t listed = 0;
    char line[1024] = "";
    for (const pcz_finding *each; (each = pcz_faults_get(faults, listed)); listed++) {
        snprintf(line, sizeof line, "%s %s: %s", each->kind, each->subject, each->message);
        found |= count > 0 && strncmp(line, start, strlen(start)) == 0 && strstr(line, inside);
    }
    pcz_faults_destroy(faults);
    if (listed != count || !found) {
        fail_msg("%u faults, the last being: %s", listed, line);
    }
}

typedef struct two_rooms {
    pcz_zone a, b;
} two_rooms;

static two_rooms add_two_rooms(fixture *f) {
    const pcz_zone a = add_room(f, "A", hall_room(0));
    return (two_rooms){a, add_room(f, "B", hall_room(1))};
}

static void add_side(fixture *f, const char *name, pcz_zone zone, pcz_zone target, doorway door) {
    add_portal(f, (pcz_portal_desc){.name = name,
                                    .zone = zone,
                                    .target = target,
                                    .shape = doorway_shape(&door),
                                    .flags = target.bits ? PCZ_PORTAL_ONE_WAY : 0});
}

WORLD_TEST(sound_levels_have_no_faults) {
    const hall h = build_hall(f);
    add_cube(f, h.b, v3(0, 0, 0.05));
    expect_faults(f, 0, "", "");
    fixture_reset(f);
    build_town(f);
    expect_faults(f, 0, "", "");
}

WORLD_TEST(turning_mirroring_scaling_and_moving_a_level_adds_no_faults) {
    const pcz_node_desc place = {.position = v3(1e7, -3e6, 5e6),
                                 .rotation = turn_about(v3(1, 2, 3), 0.7),
                                 .scale = v3(-40, 40, 40)};
    build_hall_on(f, add_node(f, place));
    expect_faults(f, 0, "", "");
}

WORLD_TEST(a_one_way_portal_wound_backwards_faces_the_wrong_way) {
    const two_rooms rooms = add_two_rooms(f);
    add_side(f, "door", rooms.a, rooms.b, doorway_reversed(doorway_at(0, -1, 1)));
    expect_faults(f, 1, "reversed-portal door:", "wrong way");
}

WORLD_TEST(a_way_back_with_the_same_winding_is_reported_with_its_twin) {
    const two_rooms rooms = add_two_rooms(f);
    add_side(f, "there", rooms.a, rooms.b, doorway_at(0, -1, 1));
    add_side(f, "back", rooms.b, rooms.a, doorway_at(0, -1, 1));
    expect_faults(f, 1, "reversed-portal back:", "'there'");
}

WORLD_TEST(halves_with_the_same_winding_are_reported_as_a_pair) {
    const two_rooms rooms = add_two_rooms(f);
    add_side(f, "there", rooms.a, NO_ZONE, doorway_at(0, -1, 1));
    add_side(f, "back", rooms.b, NO_ZONE, doorway_at(0, -1, 1));
    assert_ok(f, pcz_portal_link_all(f->world, 0, NULL, 0, NULL));
    /* Both are also unlinked, and so a room is unreachable. */
    expect_faults(f, 4, "reversed-portal back:", "'there'");
}

WORLD_TEST(an_unlinked_portal_is_told_what_lies_beyond_it) {
    const hall h = build_hall(f);
    add_side(f, "hatch", h.a, NO_ZONE, doorway_at(0, 3, 4));
    expect_faults(f, 1, "unlinked-portal hatch:", "Link it to 'B'");
}

WORLD_TEST(a_portal_to_the_wrong_room_is_told_the_right_one) {
    const hall h = build_hall(f);
    add_side(f, "hatch", h.a, h.c, doorway_at(0, 3, 4));
    expect_faults(f, 1, "misplaced-portal hatch:", "3.5,0,0 is 'B'");
}

WORLD_TEST(a_sphere_portal_away_from_its_zone_is_misplaced) {
    const pcz_zone hut = add_room(f, "hut", cube_of(1));
    pcz_portal_desc desc = {.name = "dome", .zone = hut, .target = outdoors(f)};
    desc.shape = (pcz_shape){.kind = PCZ_SHAPE_SPHERE, .radius = 2, .inward = true};
    const pcz_portal dome = add_portal(f, desc);
    expect_faults(f, 0, "", "");
    desc.shape.center = v3(9, 0, 0);
    assert_ok(f, pcz_portal_set_shape(f->world, dome, &desc.shape));
    expect_faults(f, 1, "misplaced-portal dome:", "'hut'");
}

static void shorten_b(fixture *f, const hall *h, double by) {
    pcz_volume volume = {.kind = PCZ_VOLUME_BOX, .box = hall_room(1)};
    volume.box.max.z -= by;
    assert_ok(f, pcz_zone_set_volume(f->world, h->b, &volume));
}

WORLD_TEST(a_gap_is_measured_and_a_hairline_is_passed) {
    const hall h = build_hall(f);
    shorten_b(f, &h, 0.2);
    expect_faults(f, 1, "gap", "gap of 0.2 between 'A' and 'B'. Stretch the bounds of 'B'");
    shorten_b(f, &h, 0.001);
    expect_faults(f, 0, "", "");
}

WORLD_TEST(a_priority_settles_an_overlap) {
    const hall h = build_hall(f);
    shorten_b(f, &h, -0.3);
    expect_faults(f, 1, "overlap", "up to 0.3.");
    assert_ok(f, pcz_zone_set_priority(f->world, h.b, 1));
    expect_faults(f, 0, "", "");
}

WORLD_TEST(a_misfiled_object_is_named_with_both_zones) {
    const hall h = build_hall(f);
    add_node(
        f, (pcz_node_desc){.id = 7, .zone = h.b, .position = v3(3, 0, 2), .bounds = cube_of(0.1)});
    expect_faults(f, 1, "misfiled-object node with id 7:", "under 'B' but stands in 'A'");
}

WORLD_TEST(why_names_the_mask_and_the_door) {
    const hall h = build_hall(f);
    const pcz_node aside = add_cube(f, h.b, v3(3, 0, -5)), masked = add_cube(f, h.a, v3(0, 0, 1));
    assert_ok(f, pcz_node_set_mask(f->world, masked, 2));
    update(f);
    cull(f, (pcz_view_desc){.camera = square_camera(h.a, v3(0, 0, 5), AHEAD), .mask = 1});
    pcz_level *level = level_of(f);
    pcz_why why;
    assert_ok(f, pcz_level_why(level, f->view, masked, &why, NULL));
    assert_string_equal(why.kind, "mask");
    assert_ok(f, pcz_level_why(level, f->view, aside, &why, NULL));
    assert_string_equal(why.kind, "beside-portal");
    assert_same(why.explanation->portal, h.ab);
    assert_status(f, pcz_level_why(level, f->view, NO_NODE, &why, NULL), PCZ_ERROR_HANDLE);
    pcz_level_destroy(level);
}

static pcz_status use_every_tool(const pcz_level *level) {
    pcz_faults *faults = NULL;
    pcz_status status = pcz_level_check(level, &faults, NULL);
    pcz_faults_destroy(faults);
    const pcz_camera camera = square_camera(NO_ZONE, v3(0, 0, 5), AHEAD);
    pcz_map_desc desc = {.camera = &camera};
    uint32_t count = 0;
    if (status == PCZ_OK) {
        status = pcz_level_storeys(level, &desc.height, 1, &count);
    }
    return status == PCZ_OK ? pcz_level_map(level, &desc, PLAN_PATH, NULL) : status;
}

static pcz_level *faulty_hall(fixture *f) {
    const hall h = build_hall(f);
    shorten_b(f, &h, 0.2);
    add_cube(f, h.b, v3(3, 0, 2));
    add_side(f, "hatch", h.a, NO_ZONE, doorway_at(0, 3, 4));
    add_side(f, "astray", h.a, h.c, doorway_at(0, -4, -3));
    add_side(f, "backwards", h.c, h.d, doorway_reversed(doorway_at(-20, 3, 4)));
    add_room(f, "overlapping", box_round(v3(5, 0, -15), v3(2, 1, 1)));
    add_room(f, "speck", box_round(v3(50, 0, 0), v3(1e-7, 1e-7, 1e-7)));
    update(f);
    return level_of(f);
}

/* Only the one is refused, so that a failure which is passed over shows. */
WORLD_TEST(any_allocation_may_fail) {
    pcz_level *level = faulty_hall(f);
    const size_t held = f->memory.live_blocks;
    size_t granted = 0;
    for (bool refused = true; refused; granted++) {
        const size_t refusals = f->memory.refusals;
        remove(PLAN_PATH);
        counting_allocator_fail_once(&f->memory, granted);
        const pcz_status status = use_every_tool(level);
        counting_allocator_recover(&f->memory);
        refused = f->memory.refusals > refusals;
        assert_int_equal(status, refused ? PCZ_ERROR_MEMORY : PCZ_OK);
        assert_int_equal(remove(PLAN_PATH) != 0, refused);
        assert_int_equal(f->memory.live_blocks, held);
    }
    assert_true(granted > 50);
    pcz_level_destroy(level);
}

WORLD_TEST(a_world_that_needs_an_update_is_refused) {
    pcz_level *level = faulty_hall(f);
    add_cube(f, NO_ZONE, v3(0, 0, 1));
    assert_status(f, use_every_tool(level), PCZ_ERROR_UNFINISHED);
    pcz_level_destroy(level);
}

static void draw_and_read_plan(fixture *f, const pcz_level *level, char *text, size_t size) {
    assert_ok(f, use_every_tool(level));
    FILE *file = fopen(PLAN_PATH, "rb");
    assert_non_null(file);
    text[fread(text, 1, size - 1, file)] = '\0';
    fclose(file);
}

WORLD_TEST(numbers_are_written_alike_where_the_decimal_point_is_a_comma) {
    static char plain[1 << 14], local[1 << 14];
    const hall h = build_hall(f);
    shorten_b(f, &h, 0.2);
    update(f);
    pcz_level *level = level_of(f);
    draw_and_read_plan(f, level, plain, sizeof plain);
    setenv("LOCPATH", BUILD_FOLDER, 1);
    const bool has_locale = setlocale(LC_NUMERIC, "comma") != NULL;
    draw_and_read_plan(f, level, local, sizeof local);
    pcz_level_destroy(level);
    expect_faults(f, 1, "gap", "gap of 0.2 ");
    setlocale(LC_NUMERIC, "C");
    assert_string_equal(local, plain);
    if (!has_locale) {
        skip();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(sound_levels_have_no_faults),
        world_test(turning_mirroring_scaling_and_moving_a_level_adds_no_faults),
        world_test(a_one_way_portal_wound_backwards_faces_the_wrong_way),
        world_test(a_way_back_with_the_same_winding_is_reported_with_its_twin),
        world_test(halves_with_the_same_winding_are_reported_as_a_pair),
        world_test(an_unlinked_portal_is_told_what_lies_beyond_it),
        world_test(a_portal_to_the_wrong_room_is_told_the_right_one),
        world_test(a_sphere_portal_away_from_its_zone_is_misplaced),
        world_test(a_gap_is_measured_and_a_hairline_is_passed),
        world_test(a_priority_settles_an_overlap),
        world_test(a_misfiled_object_is_named_with_both_zones),
        world_test(why_names_the_mask_and_the_door),
        world_test(numbers_are_written_alike_where_the_decimal_point_is_a_comma),
        world_test(any_allocation_may_fail),
        world_test(a_world_that_needs_an_update_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
