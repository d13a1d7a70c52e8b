#include "digest.h"

#include "fixture.h"
#include "random.h"

enum { MOST = 512 };

uint64_t digest_pair(uint64_t first, uint64_t second) {
    return rng_next(&(rng){rng_next(&(rng){first}) + second});
}

static uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        digest = digest * 1099511628211u + ((const unsigned char *)bytes)[i];
    }
    return digest;
}

static uint64_t digest_text(uint64_t digest, const char *text) {
    for (; text && *text; text++) {
        digest = digest_bytes(digest, text, 1);
    }
    return digest;
}

uint64_t digest_point(uint64_t digest, pcz_vec3 point) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        const double rounded = round(1e6 * v3_get(point, axis)) + 0.0;
        digest = digest_bytes(digest, &rounded, sizeof rounded);
    }
    return digest;
}

static uint64_t digest_box(uint64_t digest, pcz_box box) {
    return digest_point(digest_point(digest, box.min), box.max);
}

static uint64_t node_settings(const pcz_world *world, pcz_node node) {
    pcz_node_desc desc = {0};
    assert_int_equal(pcz_node_get(world, node, &desc), PCZ_OK);
    uint64_t digest = digest_handle(digest_handle(desc.id, desc.parent), desc.zone);
    digest = digest_point(digest_point(digest, desc.position), desc.scale);
    digest = digest_point(digest, v3_turn(desc.rotation, v3(1, 2, 3)));
    digest = digest_point(digest_box(digest, desc.bounds), desc.tracking_point);
    return digest_pair(digest_pair(digest, desc.mask), desc.flags);
}

static uint64_t zone_settings(const pcz_world *world, pcz_zone zone) {
    pcz_zone_desc desc = {0};
    assert_int_equal(pcz_zone_get(world, zone, &desc), PCZ_OK);
    uint64_t digest = digest_text(digest_text(desc.id, desc.name), desc.type);
    for (uint32_t i = 0; i < desc.option_count; i++) {
        const pcz_option *option = &desc.options[i];
        digest = digest_bytes(digest_text(digest, option->name), option->bytes,
                              option->kind == PCZ_OPTION_BYTES ? option->byte_count : 0);
    }
    digest = digest_point(digest, v3(desc.flags, desc.priority, desc.air.fog_density));
    digest = digest_point(digest_point(digest, desc.air.ambient), desc.air.fog_color);
    digest = digest_box(digest_pair(digest, desc.volume.kind), desc.volume.box);
    return digest_handle(digest_handle(digest, desc.volume.node), desc.carrier);
}

static uint64_t portal_settings(const pcz_world *world, pcz_portal portal) {
    pcz_portal_info info = {0};
    assert_int_equal(pcz_portal_get(world, portal, &info), PCZ_OK);
    const pcz_portal_desc *desc = &info.desc;
    uint64_t digest = digest_handle(digest_text(desc->id, desc->name), desc->zone);
    digest = digest_handle(digest_handle(digest, desc->target), desc->node);
    for (uint32_t i = 0; i < desc->shape.corner_count; i++) {
        digest = digest_point(digest, desc->shape.corners[i]);
    }
    digest = digest_point(digest_point(digest, desc->shape.center), desc->shape.half_size);
    digest = digest_point(digest, v3(desc->flags, desc->blocks, info.openness));
    return digest_handle(digest, info.other_side);
}

static uint64_t light_settings(const pcz_world *world, pcz_light light) {
    pcz_light_desc desc = {0};
    assert_int_equal(pcz_light_get(world, light, &desc), PCZ_OK);
    uint64_t digest = digest_point(digest_handle(desc.id, desc.node), desc.color);
    digest = digest_point(digest, v3(desc.kind, desc.mobility, desc.strength));
    return digest_point(digest, v3(desc.range, desc.outer_angle, desc.inner_angle));
}

static uint64_t digest_zones(const pcz_zone *zones, uint32_t count) {
    uint64_t sum = 0;
    assert_true(count <= MOST);
    for (uint32_t i = 0; i < count && i < MOST; i++) {
        sum += digest_handle(0, zones[i]);
    }
    return sum;
}

static uint64_t node_outcome(const pcz_world *world, pcz_node node) {
    pcz_zone zones[MOST];
    pcz_box bounds = {0};
    uint32_t count = 0;
    assert_int_equal(pcz_node_zones(world, node, zones, MOST, &count), PCZ_OK);
    assert_int_equal(pcz_node_world_bounds(world, node, &bounds), PCZ_OK);
    return digest_handle(digest_box(digest_zones(zones, count), bounds), zones[0]);
}

static uint64_t zone_outcome(const pcz_world *world, pcz_zone zone) {
    pcz_box bounds = {0};
    uint32_t nodes = 0;
    uint32_t portals = 0;
    uint32_t lights = 0;
    assert_int_equal(pcz_zone_bounds(world, zone, &bounds), PCZ_OK);
    assert_int_equal(pcz_zone_nodes(world, zone, NULL, 0, &nodes), PCZ_OK);
    assert_int_equal(pcz_zone_portals(world, zone, NULL, 0, &portals), PCZ_OK);
    assert_int_equal(pcz_zone_lights(world, zone, NULL, 0, &lights), PCZ_OK);
    return digest_point(digest_box(0, bounds), v3(nodes, portals, lights));
}

static uint64_t portal_outcome(const pcz_world *world, pcz_portal portal) {
    pcz_portal_place place = {0};
    assert_int_equal(pcz_portal_world_place(world, portal, &place), PCZ_OK);
    return digest_point(digest_point(0, place.center), place.plane.normal);
}

static uint64_t light_outcome(const pcz_world *world, pcz_light light) {
    pcz_zone zones[MOST];
    uint32_t count = 0;
    uint32_t paths = 0;
    assert_int_equal(pcz_light_zones(world, light, zones, MOST, &count), PCZ_OK);
    assert_int_equal(pcz_light_paths(world, light, NULL, 0, &paths), PCZ_OK);
    return digest_pair(digest_zones(zones, count), paths);
}

#define ADD_ALL(kind, layer)                                                                       \
    do {                                                                                           \
        pcz_##kind all[MOST];                                                                      \
        const uint32_t count = pcz_world_##kind##s(world, all, MOST);                              \
        assert_true(count <= MOST);                                                                \
        for (uint32_t i = 0; i < count && i < MOST; i++) {                                         \
            digest = digest_pair(digest_handle(digest, all[i]), kind##_##layer(world, all[i]));    \
        }                                                                                          \
    } while (0)

uint64_t digest_settings(const pcz_world *world) {
    uint64_t digest = 0;
    ADD_ALL(node, settings);
    ADD_ALL(zone, settings);
    ADD_ALL(portal, settings);
    ADD_ALL(light, settings);
    return digest;
}

uint64_t digest_outcome(const pcz_world *world) {
    uint64_t digest = 0;
    ADD_ALL(node, outcome);
    ADD_ALL(zone, outcome);
    ADD_ALL(portal, outcome);
    ADD_ALL(light, outcome);
    return digest;
}
