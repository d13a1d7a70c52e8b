#include "stage.h"

enum { YARD_SIZE = 400 };

static pcz_transform stage_frame(const stage *s) {
    return transform_of(s->how.offset, s->how.turn, v3(1, 1, 1));
}

pcz_vec3 stage_point(const stage *s, pcz_vec3 point) {
    return transform_point(stage_frame(s), point);
}

pcz_quat stage_rotation(const stage *s, pcz_quat rotation) {
    return quat_then(rotation, s->how.turn);
}

pcz_camera stage_camera(const stage *s, const lens *view) {
    const pcz_quat rotation = stage_rotation(s, view->rotation);
    return (pcz_camera){.eye = stage_point(s, view->eye),
                        .forward = v3_turn(rotation, v3(0, 0, -1)),
                        .up = v3_turn(rotation, v3(0, 1, 0)),
                        .fov = view->orthographic ? 0 : 2 * atan(view->high.y),
                        .aspect = view->high.x / view->high.y,
                        .z_near = view->z_near,
                        .z_far = view->z_far < HUGE_VAL ? view->z_far : 0,
                        .ortho_height = view->orthographic ? 2 * view->high.y : 0,
                        .zone = s->m->zones[view->zone].handle};
}

uint32_t stage_zone_index(const stage *s, pcz_zone zone) {
    for (uint32_t i = 0; i < s->m->zone_count; i++) {
        if (s->m->zones[i].handle.bits == zone.bits) {
            return i;
        }
    }
    assert_same(zone, outdoors(s->f));
    return OUTSIDE;
}

uint32_t stage_node_index(const stage *s, pcz_node node, uint64_t id) {
    for (uint32_t i = 0; id == 0 && i < s->m->node_count; i++) {
        if (s->m->nodes[i].handle.bits == node.bits) {
            return i; /* a level file's, which have no ids */
        }
    }
    assert_true(id >= 1 && id <= s->m->node_count);
    assert_same(node, s->m->nodes[id - 1].handle);
    return (uint32_t)(id - 1);
}

static bool is_unmounted(const stage *s, uint32_t node) {
    return node == NONE || (node == s->m->root && s->how.baked);
}

pcz_node stage_mount(const stage *s, uint32_t node) {
    return is_unmounted(s, node) ? NO_NODE : s->m->nodes[node].handle;
}

/* From a node's coordinates to those that pcz takes along with stage_mount. */
static pcz_transform mount_frame(const stage *s, uint32_t node) {
    if (!is_unmounted(s, node)) {
        return model_frame(s->m, NONE);
    }
    const pcz_transform frame = model_frame(s->m, node);
    return s->how.carried ? frame : transform_then(frame, stage_frame(s));
}

static bool is_unturned(pcz_transform map) {
    return map.x.y == 0 && map.x.z == 0 && map.y.x == 0 && map.y.z == 0;
}

void stage_add_zone(stage *s, uint32_t index) {
    model_zone *zone = &s->m->zones[index];
    const pcz_transform frame = mount_frame(s, zone->node);
    pcz_plane planes[MAX_CELLS * 6];
    uint32_t sizes[MAX_CELLS];
    for (uint32_t i = 0; i < zone->cell_count; i++) {
        solid_planes(transform_then(transform_onto(zone->cells[i]), frame), &planes[i * 6]);
        sizes[i] = 6;
    }
    pcz_zone_desc desc = {.flags = zone->sky ? PCZ_ZONE_SKY : 0,
                          .priority = index == OUTSIDE ? -1 : 0,
                          .carrier = zone->carried ? stage_mount(s, zone->node) : s->carrier};
    if (zone->cell_count == 1 && is_unturned(frame)) {
        desc.volume = (pcz_volume){PCZ_VOLUME_BOX, stage_mount(s, zone->node),
                                   .box = transform_box(frame, zone->cells[0])};
    } else if (zone->cell_count > 0) {
        desc.volume = (pcz_volume){PCZ_VOLUME_PIECES, stage_mount(s, zone->node), .planes = planes,
                                   .piece_sizes = sizes, .piece_count = zone->cell_count};
    }
    zone->handle = add_zone(s->f, desc);
}

void stage_add_node(stage *s, uint32_t index, bool give_zone) {
    model_node *node = &s->m->nodes[index];
    const bool is_root = node->parent == NONE;
    const pcz_node_desc desc = {
        .id = index + 1,
        .parent = is_root ? NO_NODE : s->m->nodes[node->parent].handle,
        .zone = give_zone ? s->m->zones[node->home].handle : NO_ZONE,
        .position = is_root ? stage_point(s, node->position) : node->position,
        .rotation = is_root ? stage_rotation(s, node->rotation) : node->rotation,
        .scale = node->scale,
        .bounds = node->bounds,
        .mask = node->mask};
    node->handle = add_node(s->f, desc);
}

pcz_shape stage_shape(const stage *s, const model_portal *portal, bool from_target,
                      polygon *corners) {
    if (portal->kind != PCZ_SHAPE_POLYGON) {
        return (pcz_shape){.kind = portal->kind,
                           .half_size = portal->half_size,
                           .radius = portal->half_size.x,
                           .inward = from_target};
    }
    const pcz_transform frame = mount_frame(s, portal->node);
    corners->count = portal->corners.count;
    for (uint32_t i = 0; i < corners->count; i++) {
        corners->corners[i] = transform_point(frame, portal->corners.corners[i]);
    }
    if (transform_mirrors(frame) != from_target) {
        polygon_reverse(corners);
    }
    return (pcz_shape){.corner_count = corners->count, .corners = corners->corners};
}

static pcz_portal add_side(stage *s, const model_portal *portal, bool from_target, bool linked) {
    const model_zone *zones = s->m->zones;
    polygon corners;
    pcz_portal_desc desc = {.zone = zones[from_target ? portal->target : portal->zone].handle,
                            .node = stage_mount(s, portal->node),
                            .shape = stage_shape(s, portal, from_target, &corners),
                            .flags = portal->flags,
                            .blocks = portal->blocks};
    if (linked) {
        desc.target = zones[from_target ? portal->zone : portal->target].handle;
    }
    return add_portal(s->f, desc);
}

void stage_add_portal(stage *s, uint32_t index) {
    model_portal *portal = &s->m->portals[index];
    const bool two_sided = portal->target != NONE && portal->flags == 0;
    const uint32_t method = two_sided && s->how.shuffled ? rng_below(&s->random, 3) : 0;
    if (method == 0) {
        portal->handle = add_side(s, portal, false, portal->target != NONE);
    } else if (method == 1) {
        portal->handle = portal_info(s->f, add_side(s, portal, true, true)).other_side;
    } else {
        portal->handle = add_side(s, portal, false, false);
        const pcz_portal other = add_side(s, portal, true, false);
        assert_ok(s->f, pcz_portal_link(s->f->world, other, portal->handle));
    }
    if (portal->shut) {
        assert_ok(s->f, pcz_portal_set_openness(s->f->world, portal->handle, 0));
    }
}

static void choose_order(stage *s, uint32_t *order, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = s->how.shuffled ? rng_below(&s->random, i + 1) : i;
        order[i] = i;
        order[i] = order[other];
        order[other] = i;
    }
}

static void add_outside(stage *s) {
    model_zone *outside = &s->m->zones[OUTSIDE];
    s->carrier = NO_NODE;
    outside->cell_count = s->how.carried ? 1 : 0;
    if (s->how.carried) {
        s->carrier =
            add_node(s->f, (pcz_node_desc){.position = s->how.offset, .rotation = s->how.turn});
        outside->cells[0] = cube_of(YARD_SIZE * s->m->margin * 1e4);
        outside->bounds = cube_of(HUGE_VAL);
        stage_add_zone(s, OUTSIDE);
    } else {
        outside->handle = outdoors(s->f);
        assert_ok(s->f, pcz_zone_set_flags(s->f->world, outside->handle, PCZ_ZONE_SKY));
    }
}

/* Mounts come before the zones that are measured from them, so they are told their homes later. */
static void add_zones_and_mounts(stage *s) {
    model *m = s->m;
    for (uint32_t i = 0; i < m->node_count; i++) {
        if (!m->nodes[i].is_object) {
            stage_add_node(s, i, false);
        }
    }
    uint32_t order[MAX_ZONES] = {0};
    choose_order(s, order, m->zone_count);
    for (uint32_t i = 0; i < m->zone_count; i++) {
        if (order[i] != OUTSIDE) {
            stage_add_zone(s, order[i]);
        }
    }
    for (uint32_t i = 0; i < m->node_count; i++) {
        const model_node *node = &m->nodes[i];
        if (!node->is_object) {
            assert_ok(s->f,
                      pcz_node_set_zone(s->f->world, node->handle, m->zones[node->home].handle));
        }
    }
}

void stage_build(stage *s, model *m, staging how) {
    fixture_reset(s->f);
    s->m = m;
    s->how = how;
    s->how.turn = how.turn.w != 0 ? how.turn : (pcz_quat){0, 0, 0, 1};
    add_outside(s);
    add_zones_and_mounts(s);
    uint32_t order[MAX_NODES] = {0};
    choose_order(s, order, m->portal_count);
    for (uint32_t i = 0; i < m->portal_count; i++) {
        stage_add_portal(s, order[i]);
    }
    choose_order(s, order, m->node_count);
    for (uint32_t i = 0; i < m->node_count; i++) {
        const model_node *node = &m->nodes[order[i]];
        if (node->is_object) {
            const bool has_volume = node->home == OUTSIDE || m->zones[node->home].cell_count > 0;
            stage_add_node(s, order[i], node->parent != NONE || !has_volume);
        }
    }
    update(s->f);
    compare_nodes(s);
}

static void compare_place(const stage *s, uint32_t index) {
    const model_node *node = &s->m->nodes[index];
    pcz_transform actual = {0};
    assert_ok(s->f, pcz_node_world_transform(s->f->world, node->handle, &actual));
    const pcz_transform expected = transform_then(node->transform, stage_frame(s));
    for (uint32_t i = 0; i < 8; i++) {
        const pcz_vec3 corner = box_corner(cube_of(1), i);
        const double error =
            v3_distance(transform_point(actual, corner), transform_point(expected, corner));
        if (!(error < s->m->margin / 4)) {
            fail_msg("node %u is %g from where it should be", index, error);
        }
    }
}

void describe_zone(const stage *s, uint32_t index) {
    const model_zone *zone = &s->m->zones[index];
    for (uint32_t i = 0; i < zone->cell_count; i++) {
        const pcz_box cell = transform_box(model_cell(s->m, index, i), cube_of(1));
        print_message("# zone %u has a cell within %g %g %g to %g %g %g\n", index, cell.min.x,
                      cell.min.y, cell.min.z, cell.max.x, cell.max.y, cell.max.z);
    }
}

static void compare_zones(stage *s, uint32_t index) {
    model_node *node = &s->m->nodes[index];
    pcz_zone listed[MAX_ZONES] = {{0}};
    uint32_t count = 0;
    assert_ok(s->f, pcz_node_zones(s->f->world, node->handle, listed, MAX_ZONES, &count));
    if (listed[0].bits != s->m->zones[node->home].handle.bits) {
        const pcz_vec3 at = node->transform.origin;
        describe_zone(s, stage_zone_index(s, listed[0]));
        fail_msg("node %u at %g %g %g is at home in zone %u, not %u", index, at.x, at.y, at.z,
                 stage_zone_index(s, listed[0]), node->home);
    }
    node->zones = (zone_set){0};
    for (uint32_t i = 0; i < count; i++) {
        assert_false(node->zones.has[stage_zone_index(s, listed[i])]);
        node->zones.has[stage_zone_index(s, listed[i])] = true;
    }
    const zone_set least = model_visits(s->m, node, -s->m->margin);
    const zone_set most = model_visits(s->m, node, s->m->margin);
    for (uint32_t zone = 0; zone < s->m->zone_count; zone++) {
        if (node->zones.has[zone] ? !most.has[zone] : least.has[zone]) {
            fail_msg("node %u of zone %u should %svisit zone %u%s", index, node->home,
                     least.has[zone] ? "" : "not ", zone,
                     s->m->zones[zone].nested ? " (nested)" : "");
        }
    }
    s->sum.visits += count - 1;
}

void compare_node(stage *s, uint32_t index) {
    compare_place(s, index);
    if (s->m->nodes[index].is_object) {
        compare_zones(s, index);
    }
}

void compare_nodes(stage *s) {
    for (uint32_t i = 0; i < s->m->node_count; i++) {
        if (s->m->nodes[i].alive) {
            compare_node(s, i);
        }
    }
}
