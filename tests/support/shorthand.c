#include "shorthand.h"

pcz_zone add_zone(fixture *f, pcz_zone_desc desc) {
    pcz_zone zone = {0};
    assert_ok(f, pcz_zone_create(f->world, &desc, &zone));
    return zone;
}

pcz_zone add_room(fixture *f, const char *name, pcz_box box) {
    return add_zone(f, (pcz_zone_desc){.name = name, .volume = {PCZ_VOLUME_BOX, .box = box}});
}

pcz_portal add_portal(fixture *f, pcz_portal_desc desc) {
    pcz_portal portal = {0};
    assert_ok(f, pcz_portal_create(f->world, &desc, &portal));
    return portal;
}

pcz_node add_node(fixture *f, pcz_node_desc desc) {
    pcz_node node = {0};
    assert_ok(f, pcz_node_create(f->world, &desc, &node));
    return node;
}

pcz_node add_cube(fixture *f, pcz_zone zone, pcz_vec3 position) {
    return add_node(f, (pcz_node_desc){.zone = zone, .position = position, .bounds = cube_of(0.1)});
}

pcz_light add_light(fixture *f, pcz_light_desc desc) {
    pcz_light light = {0};
    assert_ok(f, pcz_light_create(f->world, &desc, &light));
    return light;
}

const pcz_update *just_update(fixture *f) {
    assert_ok(f, pcz_world_update(f->world, &f->update));
    return f->update;
}

const pcz_update *update(fixture *f) {
    just_update(f);
    pcz_error error = {{0}};
    if (pcz_world_validate(f->world, &error) != PCZ_OK) {
        fail_msg("the world is not valid: %s", error.message);
    }
    assert_int_equal(f->update->plugin_faults, 0);
    return f->update;
}

const pcz_update *move_node(fixture *f, pcz_node node, pcz_vec3 position) {
    assert_ok(f, pcz_node_set_position(f->world, node, position));
    return update(f);
}

uint32_t count_events(const fixture *f, pcz_node node, pcz_event_kind kind) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < f->update->event_count; i++) {
        const pcz_event *event = &f->update->events[i];
        count += event->node.bits == node.bits && event->kind == kind;
    }
    return count;
}

pcz_zone outdoors(const fixture *f) {
    return pcz_world_default_zone(f->world);
}

pcz_zone zone_at(const fixture *f, pcz_vec3 point) {
    pcz_zone zone = {0};
    assert_ok(f, pcz_world_locate(f->world, point, &zone));
    return zone;
}

pcz_zone home_of(const fixture *f, pcz_node node) {
    pcz_zone zone = {0};
    assert_ok(f, pcz_node_home(f->world, node, &zone));
    return zone;
}

pcz_vec3 position_of(const fixture *f, pcz_node node) {
    pcz_transform transform = {0};
    assert_ok(f, pcz_node_world_transform(f->world, node, &transform));
    return transform.origin;
}

bool touches(const fixture *f, pcz_node node, pcz_zone zone) {
    pcz_zone zones[64];
    uint32_t count = 0;
    assert_ok(f, pcz_node_zones(f->world, node, zones, COUNT_OF(zones), &count));
    assert_true(count <= COUNT_OF(zones));
    for (uint32_t i = 0; i < count; i++) {
        if (zones[i].bits == zone.bits) {
            return true;
        }
    }
    return false;
}

uint32_t zones_touched(const fixture *f, pcz_node node) {
    uint32_t count = 0;
    assert_ok(f, pcz_node_zones(f->world, node, NULL, 0, &count));
    return count;
}

pcz_portal_info portal_info(const fixture *f, pcz_portal portal) {
    pcz_portal_info info = {0};
    assert_ok(f, pcz_portal_get(f->world, portal, &info));
    return info;
}

pcz_camera square_camera(pcz_zone zone, pcz_vec3 eye, pcz_vec3 forward) {
    return (pcz_camera){.eye = eye,
                        .forward = forward,
                        .fov = degrees(90),
                        .aspect = 1,
                        .z_near = 0.1,
                        .z_far = 1000,
                        .zone = zone};
}

const pcz_visible *cull(fixture *f, pcz_view_desc desc) {
    const pcz_visible *visible = NULL;
    assert_ok(f, pcz_view_cull(f->view, f->world, &desc, &visible));
    assert_int_equal(visible->plugin_faults, 0);
    return visible;
}

const pcz_visible *look(fixture *f, pcz_zone zone, pcz_vec3 eye, pcz_vec3 forward) {
    return cull(f, (pcz_view_desc){.camera = square_camera(zone, eye, forward)});
}

const pcz_hits *cast_ray(fixture *f, pcz_ray_desc desc) {
    const pcz_hits *hits = NULL;
    assert_ok(f, pcz_query_ray(f->query, f->world, &desc, &hits));
    assert_int_equal(hits->plugin_faults, 0);
    return hits;
}

const pcz_hits *overlap(fixture *f, pcz_overlap_desc desc) {
    const pcz_hits *hits = NULL;
    assert_ok(f, pcz_query_overlap(f->query, f->world, &desc, &hits));
    assert_int_equal(hits->plugin_faults, 0);
    return hits;
}

const pcz_trace *trace(fixture *f, pcz_trace_desc desc) {
    const pcz_trace *result = NULL;
    assert_ok(f, pcz_query_trace(f->query, f->world, &desc, &result));
    return result;
}

bool sees(const pcz_visible *visible, pcz_node node) {
    uint32_t times = 0;
    for (uint32_t i = 0; i < visible->object_count; i++) {
        times += visible->objects[i].node.bits == node.bits;
    }
    assert_true(times <= 1);
    return times == 1;
}

const pcz_visible_zone *sees_zone(const pcz_visible *visible, pcz_zone zone) {
    const pcz_visible_zone *found = NULL;
    for (uint32_t i = 0; i < visible->zone_count; i++) {
        if (visible->zones[i].zone.bits == zone.bits) {
            assert_true(found == NULL);
            found = &visible->zones[i];
        }
    }
    return found;
}

const pcz_hit *hit_on(const pcz_hits *hits, pcz_node node) {
    const pcz_hit *found = NULL;
    for (uint32_t i = 0; i < hits->count; i++) {
        if (hits->hits[i].node.bits == node.bits) {
            assert_true(found == NULL);
            found = &hits->hits[i];
        }
    }
    return found;
}
