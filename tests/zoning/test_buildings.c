/* Zones found in generated buildings, against their known rooms and against rays. */
#include "base/box.h"
#include "support/fixture.h"
#include "support/random.h"
#include "zoning/building.h"

#include <pcz/kit/sound.h>

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define DONE(call) assert_int_equal(call, PCZ_OK)

enum { RAYS = 150 };

static building house;

static building_desc plan_of(uint32_t seed) {
    return (building_desc){
        .seed = seed, .columns = 2 + seed % 3, .rows = 2 + seed / 3 % 2, .storeys = 1 + seed % 2};
}

static pcz_zone zone_at(const trial *open, pcz_vec3 point) {
    pcz_zone zone = {0};
    DONE(pcz_world_locate(open->world, point, &zone));
    return zone;
}

static void assert_rooms_are_zones(const trial *open) {
    for (uint32_t i = 0; i < house.room_count; i++) {
        const pcz_zone own = zone_at(open, box_center(&house.rooms[i]));
        assert_int_not_equal(own.bits, pcz_world_default_zone(open->world).bits);
        const pcz_box inside = box_grown(house.rooms[i], -0.3);
        for (int k = 0; k < 8; k++) {
            assert_same(zone_at(open, box_corner(&inside, k)), own);
        }
        for (uint32_t k = 0; k < i; k++) {
            assert_int_not_equal(zone_at(open, box_center(&house.rooms[k])).bits, own.bits);
        }
    }
}

static void assert_as_good(score found, score designed) {
    print_message("# portals %u of %u, drawn %.0f of %.0f\n", found.portals, designed.portals,
                  found.drawn, designed.drawn);
    assert_true(found.hits > 1000);
    assert_int_equal(found.misses, 0);
    assert_int_equal(found.triangles, designed.triangles);
    assert_true(found.portals <= 1.3 * designed.portals);
    assert_true(found.drawn <= 1.1 * designed.drawn);
}

static score score_design(building_desc desc) {
    desc.authored_rooms = MOST_ROOMS;
    building_raise(&house, desc, NULL);
    const score designed = trial_score(&house.open, &house.views, 0);
    trial_close(&house.open);
    return designed;
}

static void each_room_is_found_and_culls_as_the_designers_does(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < seed_count(12); seed++) {
        building_desc desc = plan_of(seed);
        desc.thin_walls = seed % 4 == 3;
        const score designed = score_design(desc);
        desc.one_mesh = seed % 3 == 1;
        building_raise(&house, desc, NULL);
        trial_find_zones(&house.open);
        assert_as_good(trial_score(&house.open, &house.views, RAYS), designed);
        assert_rooms_are_zones(&house.open);
        assert_int_equal(trial_count_faults(&house.open, NULL), 0);
        assert_int_equal(trial_find_zones(&house.open).portal_count, 0);
        trial_close(&house.open);
    }
}

static void units_angles_and_distance_need_no_settings(void **state) {
    (void)state;
    const disguise changes[] = {{.scale = 100},
                                {.scale = 40},
                                {.scale = 1000},
                                {.rotation = {0, 0.2334, 0, 0.9724}},
                                {.rotation = {0.1, 0.4, 0.15, 0.9}, .scale = 32},
                                {.rotation = {0.7071, 0, 0, 0.7071}},
                                {.rotation = {0, 0.6, 0, 0.8}, .shift = {4e6, 300, -5e6}},
                                {.double_sided = true}};
    for (uint32_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        building_raise(&house, plan_of(20 + i), NULL);
        trial changed = trial_strip(&house.open, changes[i]);
        const viewpoints views = viewpoints_disguise(&house.views, changes[i]);
        const pcz_zoning_report report = trial_find_zones(&changed);
        assert_int_equal(report.zone_count, house.room_count);
        assert_true(report.portal_count <= 1.3 * house.gap_count);
        const score found = trial_score(&changed, &views, RAYS);
        assert_int_equal(found.misses, 0);
        assert_true(found.drawn < 0.4 * found.triangles);
        trial_close(&changed);
        trial_close(&house.open);
    }
}

static void nothing_is_lost_through_slits_or_over_walls(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < seed_count(6); seed++) {
        building_desc desc = plan_of(40 + seed);
        desc.roofless = seed % 2 == 0;
        desc.thin_walls = seed % 3 == 0;
        desc.slit = seed % 2 ? 0.004 : 0;
        building_raise(&house, desc, NULL);
        for (uint32_t i = 1; desc.roofless && i < house.views.count; i += 4) {
            house.views.cameras[i].eye.y += 4;
            house.views.cameras[i].forward =
                vec_unit(vec_add(house.views.cameras[i].forward, v3(0, -1, 0)));
        }
        assert_true(trial_find_zones(&house.open).zone_count >= house.room_count / 2);
        assert_int_equal(trial_score(&house.open, &house.views, 4 * RAYS).misses, 0);
        trial_close(&house.open);
    }
}

/* A step before a gap, or with a `way` of 1 past it. A door is taken on the floor. */
static pcz_vec3 beside(const aperture *through, double way) {
    const pcz_vec3 step = {through->axis == 0, through->axis == 1, through->axis == 2};
    pcz_vec3 point = vec_along(box_center(&through->box), step, 0.45 * way);
    point.y = through->axis != 1 && through->box.max.y - through->box.min.y > 2
                  ? through->box.min.y + 0.01
                  : point.y;
    return point;
}

static void assert_node_and_light_cross(const trial *open, const aperture *through) {
    pcz_node node;
    pcz_light light;
    DONE(pcz_node_create(open->world, &(pcz_node_desc){.position = beside(through, -1)}, &node));
    DONE(pcz_light_create(open->world, &(pcz_light_desc){.node = node, .range = 1}, &light));
    DONE(pcz_world_update(open->world, NULL));
    uint32_t lit = 0;
    DONE(pcz_light_zones(open->world, light, NULL, 0, &lit));
    assert_true(lit >= 2);
    for (int way = 1; way >= -1; way -= 2) {
        const pcz_update *update = NULL;
        DONE(pcz_node_set_position(open->world, node, beside(through, way)));
        DONE(pcz_world_update(open->world, &update));
        assert_true(update->event_count > 0);
        assert_int_equal(update->events[0].kind, PCZ_EVENT_CROSSED);
        assert_same(update->events[0].to, zone_at(open, beside(through, way)));
    }
    DONE(pcz_node_destroy(open->world, node));
    DONE(pcz_world_update(open->world, NULL));
}

static void assert_all_crosses(const trial *open, const trial *bare) {
    pcz_soundscape *scape = NULL;
    DONE(pcz_soundscape_create(NULL, &scape, NULL));
    for (const aperture *each = house.gaps; each < house.gaps + house.gap_count; each++) {
        assert_node_and_light_cross(open, each);
        const pcz_hearing *heard = NULL;
        DONE(pcz_soundscape_listen(scape, open->world, (pcz_spot){.position = beside(each, -1)},
                                   &(pcz_spot){.position = beside(each, 1)}, 1, &heard));
        assert_int_equal(heard->sources[0].portal_count, 1);
        assert_near(heard->sources[0].length, 0.9, 0.01);
    }
    assert_int_equal(trial_count_stray_rays(open, bare, &house.views, 30), 0);
    pcz_soundscape_destroy(scape);
}

static void nodes_lights_rays_and_sound_cross_before_and_after_saving(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < seed_count(4); seed++) {
        building_desc desc = plan_of(60 + seed);
        desc.one_mesh = seed % 2;
        desc.thin_walls = seed % 4 == 2;
        building_raise(&house, desc, NULL);
        trial bare = trial_strip(&house.open, (disguise){0});
        trial_find_zones(&house.open);
        assert_all_crosses(&house.open, &bare);
        char path[64];
        snprintf(path, sizeof path, "zoned-%ld.glb", (long)getpid());
        DONE(pcz_level_save(house.open.level, path));
        trial saved = trial_open(path, NULL);
        remove(path);
        assert_all_crosses(&saved, &bare);
        assert_near(trial_score(&saved, &house.views, 0).drawn,
                    trial_score(&house.open, &house.views, 0).drawn, 0);
        trial_close(&saved);
        trial_close(&bare);
        trial_close(&house.open);
    }
}

static void a_forgotten_portal_is_a_leak_and_only_that_is_added(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < seed_count(16); seed++) {
        building_desc desc = plan_of(80 + seed / 4);
        desc.authored_rooms = MOST_ROOMS;
        desc.thin_walls = seed % 3 == 2;
        desc.forgotten_gap = seed % 4 ? 1 + seed % 5 : 0;
        building_raise(&house, desc, NULL);
        pcz_zoning *leaks = NULL;
        DONE(pcz_level_find_leaks(house.open.level, NULL, &leaks, NULL));
        assert_int_equal(leaks->portal_count, desc.forgotten_gap > 0);
        if (desc.forgotten_gap) {
            const pcz_box gap_box = box_grown(house.gaps[desc.forgotten_gap - 1].box, 0.11);
            for (uint32_t i = 0; i < leaks->portals->corner_count; i++) {
                assert_true(box_holds(&gap_box, leaks->portals->corners[i]));
            }
        }
        const pcz_zoning_report report = trial_find_zones(&house.open);
        assert_int_equal(report.zone_count, 0);
        assert_int_equal(report.portal_count, leaks->portal_count);
        assert_int_equal(trial_count_faults(&house.open, NULL), 0);
        /* Of two thin walls in one place, a ray may take the neighbour's. */
        assert_true(desc.thin_walls || trial_score(&house.open, &house.views, RAYS).misses == 0);
        pcz_zoning_destroy(leaks);
        trial_close(&house.open);
    }
}

static void the_rooms_that_an_author_left_out_are_added(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < seed_count(4); seed++) {
        const building_desc desc = {
            .seed = seed, .columns = 4, .rows = 3, .storeys = 1, .authored_rooms = 1 + seed % 4};
        building_raise(&house, desc, NULL);
        const pcz_zone first = zone_at(&house.open, box_center(&house.rooms[0]));
        const uint32_t portals = pcz_world_portals(house.open.world, NULL, 0);
        const pcz_zoning_report report = trial_find_zones(&house.open);
        assert_true(report.zone_count >= house.room_count - 2 * desc.authored_rooms - 1);
        assert_int_equal(pcz_world_portals(house.open.world, NULL, 0),
                         portals + 2 * report.portal_count);
        assert_same(zone_at(&house.open, box_center(&house.rooms[0])), first);
        assert_int_equal(trial_score(&house.open, &house.views, RAYS).misses, 0);
        assert_int_equal(trial_count_faults(&house.open, NULL), 0);
        trial_close(&house.open);
    }
}

static bool count_down(void *left, const char *stage, double done) {
    assert_true(*stage && done >= 0 && done <= 1);
    return (*(uint32_t *)left)-- > 0;
}

static void assert_untouched(uint32_t node_count, uint32_t triangles) {
    DONE(pcz_world_update(house.open.world, NULL));
    const score now = trial_score(&house.open, &(viewpoints){.count = 0}, 0);
    assert_int_equal(pcz_world_nodes(house.open.world, NULL, 0), node_count);
    assert_int_equal(now.triangles, triangles);
    assert_int_equal(now.zones, 2);
}

static void cancelling_or_running_out_of_memory_changes_nothing(void **state) {
    (void)state;
    counting_allocator counter = {0};
    const pcz_allocator allocator = counting_allocator_api(&counter);
    building_raise(
        &house,
        (building_desc){.seed = 1, .columns = 3, .rows = 2, .storeys = 1, .authored_rooms = 1},
        &allocator);
    const uint32_t nodes = pcz_world_nodes(house.open.world, NULL, 0);
    const uint32_t triangles = trial_score(&house.open, &house.views, 0).triangles;
    for (uint32_t reports = 0; reports < 45; reports += 4) {
        uint32_t left = reports;
        const pcz_zoning_options options = {.progress = count_down, .user = &left};
        assert_int_equal(pcz_level_find_zones(house.open.level, &options, NULL),
                         PCZ_ERROR_CANCELLED);
        assert_untouched(nodes, triangles);
    }
    uint32_t failures = 0;
    for (pcz_status status = PCZ_ERROR_MEMORY; status != PCZ_OK; failures++) {
        assert_int_equal(status, PCZ_ERROR_MEMORY);
        assert_untouched(nodes, triangles);
        counting_allocator_fail_once(&counter, failures * 50 / seed_count(10));
        status = pcz_level_find_zones(house.open.level, &(pcz_zoning_options){.metre = 1}, NULL);
        counting_allocator_recover(&counter);
    }
    assert_true(failures > 40);
    DONE(pcz_world_update(house.open.world, NULL));
    assert_int_equal(trial_score(&house.open, &house.views, RAYS).misses, 0);
    trial_close(&house.open);
    assert_int_equal(counter.live_blocks, 0);
    assert_int_equal(counter.misuses, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_room_is_found_and_culls_as_the_designers_does),
        cmocka_unit_test(units_angles_and_distance_need_no_settings),
        cmocka_unit_test(nothing_is_lost_through_slits_or_over_walls),
        cmocka_unit_test(nodes_lights_rays_and_sound_cross_before_and_after_saving),
        cmocka_unit_test(a_forgotten_portal_is_a_leak_and_only_that_is_added),
        cmocka_unit_test(the_rooms_that_an_author_left_out_are_added),
        cmocka_unit_test(cancelling_or_running_out_of_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
