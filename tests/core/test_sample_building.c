/* The buildings of examples/building. */
#include "building.h"
#include "support/scenes.h"

static void build(fixture *f) {
    assert_ok(f, build_sample(f->world));
    update(f);
}

/* One bit for each crate's id. */
static uint32_t crates_seen(fixture *f, pcz_vec3 eye, pcz_vec3 forward, uint32_t flags) {
    const pcz_view_desc desc = {square_camera(NO_ZONE, eye, forward), .flags = flags};
    const pcz_visible *visible = cull(f, desc);
    uint32_t crates = 0;
    for (uint32_t i = 0; i < visible->object_count; i++) {
        crates |= 1u << visible->objects[i].id;
    }
    return crates;
}

WORLD_TEST(every_half_finds_its_other) {
    build(f);
    pcz_portal portals[46];
    assert_int_equal(pcz_world_zones(f->world, NULL, 0), 17);
    assert_int_equal(pcz_world_portals(f->world, portals, COUNT_OF(portals)), COUNT_OF(portals));
    uint32_t linked = 0;
    for (uint32_t i = 0; i < COUNT_OF(portals); i++) {
        linked += portal_info(f, portals[i]).other_side.bits != 0;
    }
    assert_int_equal(linked, 44);
}

WORLD_TEST(sight_runs_through_both_buildings_and_down_the_shaft) {
    build(f);
    assert_int_equal(crates_seen(f, v3(403, 165, 570), v3(1, 0, 0), 0),
                     1 << 15 | 1 << 4 | 1 << 2 | 1 << 5);
    assert_int_equal(crates_seen(f, v3(500, 168, 570), v3(0, -1, 0), 0), 1 << 2 | 1 << 8 | 1 << 7);
}

WORLD_TEST(an_anti_portal_hides_the_doors_behind_it) {
    build(f);
    assert_int_equal(crates_seen(f, v3(500, 165, 720), AHEAD, PCZ_VIEW_NO_ANTI_PORTALS),
                     1 << 1 | 1 << 2 | 1 << 3);
    assert_int_equal(crates_seen(f, v3(500, 165, 720), AHEAD, 0), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(every_half_finds_its_other),
        world_test(sight_runs_through_both_buildings_and_down_the_shaft),
        world_test(an_anti_portal_hides_the_doors_behind_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
