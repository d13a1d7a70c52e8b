#include "loader/yard.h"

yard yard_build(workshop *w, const char *zone_name, const char *type) {
    yard y = {0};
    assert_done(w, pcz_world_create(w->registry, NULL, &y.world));
    const pcz_zone_desc zone = {.name = zone_name, .type = type};
    assert_int_equal(pcz_zone_create(y.world, &zone, &y.zone), PCZ_OK);
    for (uint32_t i = 0; i < CRATES; i++) {
        const pcz_node_desc crate = {
            .id = i, .zone = y.zone, .position = {2.0 * i, 0, 0}, .bounds = {{0, 0, 0}, {1, 1, 1}}};
        assert_int_equal(pcz_node_create(y.world, &crate, &y.crates[i]), PCZ_OK);
    }
    assert_int_equal(pcz_world_update(y.world, NULL), PCZ_OK);
    return y;
}

uint32_t yard_thin_out(yard *y) {
    for (uint32_t i = 0; i < CRATES; i += 3) {
        assert_int_equal(pcz_node_destroy(y->world, y->crates[i]), PCZ_OK);
        y->crates[i] = (pcz_node){0};
    }
    const pcz_update *update = NULL;
    assert_int_equal(pcz_world_update(y->world, &update), PCZ_OK);
    return update->plugin_faults;
}

const char *yard_type(const yard *y) {
    pcz_zone_desc desc;
    assert_int_equal(pcz_zone_get(y->world, y->zone, &desc), PCZ_OK);
    return desc.type;
}

typedef struct tally {
    uint32_t times[CRATES];
} tally;

static void count_in(tally *found, const yard *y, pcz_node node, uint64_t id) {
    assert_in_range(id, 0, CRATES - 1);
    assert_int_equal(node.bits, y->crates[id].bits);
    found->times[id]++;
}

static void assert_just(const tally *found, const yard *y, uint32_t first, uint32_t last) {
    for (uint32_t i = 0; i < CRATES; i++) {
        assert_int_equal(found->times[i], y->crates[i].bits && i >= first && i <= last);
    }
}

static void assert_hits(const pcz_hits *hits, const yard *y, uint32_t first, uint32_t last) {
    tally found = {0};
    for (uint32_t i = 0; i < hits->count; i++) {
        count_in(&found, y, hits->hits[i].node, hits->hits[i].id);
    }
    assert_just(&found, y, first, last);
}

static uint32_t check_view(const yard *y) {
    const pcz_view_desc desc = {
        .camera = {.eye = {19.5, 0.5, 0.5}, .forward = {1, 0, 0}, .z_far = 302, .zone = y->zone}};
    pcz_view *view = NULL;
    const pcz_visible *visible = NULL;
    assert_int_equal(pcz_view_create(NULL, &view), PCZ_OK);
    assert_int_equal(pcz_view_cull(view, y->world, &desc, &visible), PCZ_OK);
    tally found = {0};
    for (uint32_t i = 0; i < visible->object_count; i++) {
        count_in(&found, y, visible->objects[i].node, visible->objects[i].id);
    }
    assert_just(&found, y, 10, 160);
    const uint32_t faults = visible->plugin_faults;
    pcz_view_destroy(view);
    return faults;
}

static void check_queries(const yard *y) {
    const pcz_ray_desc ray = {.origin = {39.5, 0.5, 0.5},
                              .direction = {1, 0, 0},
                              .max_distance = 262,
                              .zone = y->zone,
                              .mode = PCZ_RAY_ALL};
    const pcz_overlap_desc ball = {
        .kind = PCZ_OVERLAP_SPHERE, .center = {200.5, 0.5, 0.5}, .radius = 101, .zone = y->zone};
    pcz_query *query = NULL;
    const pcz_hits *hits = NULL;
    assert_int_equal(pcz_query_create(NULL, &query), PCZ_OK);
    assert_int_equal(pcz_query_ray(query, y->world, &ray, &hits), PCZ_OK);
    assert_hits(hits, y, 20, 150);
    assert_int_equal(pcz_query_overlap(query, y->world, &ball, &hits), PCZ_OK);
    assert_hits(hits, y, 50, 150);
    pcz_query_destroy(query);
}

uint32_t yard_check(const yard *y) {
    for (uint32_t i = 0; i < CRATES; i++) {
        pcz_zone home = y->zone;
        assert_true(!y->crates[i].bits || pcz_node_home(y->world, y->crates[i], &home) == PCZ_OK);
        assert_int_equal(home.bits, y->zone.bits);
    }
    check_queries(y);
    return check_view(y);
}
