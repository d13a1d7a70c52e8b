#include "model.h"

#include <stdlib.h>

static uint32_t next_index(uint32_t *count, uint32_t capacity) {
    if (*count == capacity) {
        abort(); /* a test has outgrown the model */
    }
    return (*count)++;
}

model *model_start(void) {
    static model only;
    only.root = NONE;
    only.margin = 1e-4;
    only.tree = NULL;
    only.zone_count = 0;
    only.portal_count = 0;
    only.node_count = 0;
    model_add_zone(&only, NONE);
    return &only;
}

uint32_t model_add_zone(model *m, uint32_t node) {
    const uint32_t index = next_index(&m->zone_count, MAX_ZONES);
    m->zones[index] = (model_zone){.alive = true, .node = node, .bounds = cube_of(HUGE_VAL)};
    return index;
}

uint32_t model_add_portal(model *m, uint32_t zone, uint32_t target, uint32_t node) {
    const uint32_t index = next_index(&m->portal_count, MAX_PORTALS);
    m->portals[index] = (model_portal){
        .alive = true, .zone = zone, .target = target, .lost_target = NONE, .node = node};
    return index;
}

uint32_t model_add_node(model *m, uint32_t parent, pcz_vec3 position) {
    const uint32_t index = next_index(&m->node_count, MAX_NODES);
    m->nodes[index] = (model_node){.alive = true,
                                   .parent = parent,
                                   .position = position,
                                   .scale = {1, 1, 1},
                                   .rotation = {0, 0, 0, 1},
                                   .mask = UINT32_MAX};
    return index;
}

pcz_transform model_frame(const model *m, uint32_t node) {
    if (node == NONE) {
        return transform_onto(cube_of(1));
    }
    const model_node *n = &m->nodes[node];
    return transform_then(transform_of(n->position, n->rotation, n->scale),
                          model_frame(m, n->parent));
}

static void settle_portal(const model *m, model_portal *portal) {
    const pcz_transform frame = model_frame(m, portal->node);
    if (portal->kind != PCZ_SHAPE_POLYGON) {
        const pcz_box local = box_round(v3(0, 0, 0), portal->half_size);
        portal->solid = transform_then(transform_onto(local), frame);
        portal->bounds = transform_box(frame, local);
        return;
    }
    portal->bounds = box_empty();
    portal->outline.count = portal->corners.count;
    for (uint32_t i = 0; i < portal->corners.count; i++) {
        portal->outline.corners[i] = transform_point(frame, portal->corners.corners[i]);
        portal->bounds = box_with(portal->bounds, portal->outline.corners[i]);
    }
    if (transform_mirrors(frame)) {
        polygon_reverse(&portal->outline);
    }
    portal->plane = polygon_plane(&portal->outline);
}

void model_settle(model *m) {
    for (uint32_t i = 0; i < m->node_count; i++) {
        model_node *node = &m->nodes[i];
        node->transform = model_frame(m, i);
        node->box = transform_box(node->transform, node->bounds);
    }
    for (uint32_t i = 0; i < m->portal_count; i++) {
        settle_portal(m, &m->portals[i]);
    }
    for (uint32_t i = 0; i < m->zone_count; i++) {
        m->zones[i].bounds = model_zone_bounds(m, i);
    }
}

pcz_transform model_cell(const model *m, uint32_t zone, uint32_t cell) {
    const model_zone *z = &m->zones[zone];
    return transform_then(transform_onto(z->cells[cell]), model_frame(m, z->node));
}

pcz_box model_zone_bounds(const model *m, uint32_t zone) {
    pcz_box bounds = box_empty();
    for (uint32_t i = 0; i < m->zones[zone].cell_count; i++) {
        const pcz_box cell = transform_box(model_cell(m, zone, i), cube_of(1));
        bounds = box_with(box_with(bounds, cell.min), cell.max);
    }
    return bounds;
}

static bool block_holds(pcz_transform solid, pcz_vec3 point, double margin) {
    const pcz_vec3 local = transform_back(solid, point);
    return fabs(local.x) <= 1 + margin / v3_length(solid.x) &&
           fabs(local.y) <= 1 + margin / v3_length(solid.y) &&
           fabs(local.z) <= 1 + margin / v3_length(solid.z);
}

bool model_zone_holds(const model *m, uint32_t zone, pcz_vec3 point, double margin) {
    if (!boxes_meet(m->zones[zone].bounds, (pcz_box){point, point}, 3 * fabs(margin) + m->margin)) {
        return false;
    }
    for (uint32_t i = 0; m->zones[zone].alive && i < m->zones[zone].cell_count; i++) {
        if (block_holds(model_cell(m, zone, i), point, margin)) {
            return true;
        }
    }
    return false;
}

bool model_solid_holds(const model_portal *portal, pcz_vec3 point, double margin) {
    if (portal->kind == PCZ_SHAPE_SPHERE) {
        return v3_distance(point, portal->solid.origin) <= v3_length(portal->solid.x) + margin;
    }
    return block_holds(portal->solid, point, margin);
}

static uint32_t locate_in_tree(const pcz_branch *tree, pcz_vec3 point) {
    int32_t at = 0;
    do {
        at = plane_distance(tree[at].plane, point) > 0 ? tree[at].front : tree[at].back;
    } while (at > 0);
    return (uint32_t)-at;
}

uint32_t model_locate(const model *m, pcz_vec3 point) {
    if (m->tree) {
        return locate_in_tree(m->tree, point);
    }
    uint32_t found = OUTSIDE;
    for (uint32_t zone = 1; zone < m->zone_count; zone++) {
        if ((found == OUTSIDE || m->zones[zone].nested) && model_zone_holds(m, zone, point, 0)) {
            found = zone;
        }
    }
    return found;
}

uint32_t model_zone_at(const model *m, pcz_vec3 point) {
    for (uint32_t i = 0; i < m->portal_count; i++) {
        const model_portal *portal = &m->portals[i];
        if (portal->alive && portal->kind == PCZ_SHAPE_SPHERE &&
            model_solid_holds(portal, point, 0)) {
            return portal->target;
        }
    }
    return model_locate(m, point);
}

bool model_near_boundary(const model *m, pcz_vec3 point) {
    for (uint32_t zone = 0; zone < m->zone_count; zone++) {
        if (model_zone_holds(m, zone, point, m->margin) &&
            !model_zone_holds(m, zone, point, -m->margin)) {
            return true;
        }
    }
    return false;
}

bool model_side(const model_portal *portal, uint32_t zone, uint32_t *beyond) {
    if (!portal->alive || portal->flags & PCZ_PORTAL_ANTI) {
        return false;
    }
    *beyond = portal->zone == zone ? portal->target : portal->zone;
    return portal->zone == zone ||
           (portal->target == zone && !(portal->flags & PCZ_PORTAL_ONE_WAY));
}

bool model_passes(const model_portal *portal, pcz_channels channels) {
    const pcz_channels stopped_when_shut =
        PCZ_CHANNEL_SIGHT | PCZ_CHANNEL_LIGHT | PCZ_CHANNEL_QUERIES | PCZ_CHANNEL_MOVEMENT;
    return (channels & (portal->blocks | (portal->shut ? stopped_when_shut : 0))) == 0;
}

bool model_findable(const model_node *node, uint32_t zone, uint32_t mask) {
    return node->zones.has[zone] && node->alive && node->is_object &&
           (node->mask & (mask ? mask : UINT32_MAX)) != 0;
}

static bool box_leaves_solid(const model_portal *portal, pcz_box box, double margin) {
    for (uint32_t i = 0; i < 8; i++) {
        if (!model_solid_holds(portal, box_corner(box, i), -margin)) {
            return true;
        }
    }
    return false;
}

static bool box_enters_solid(const model_portal *portal, pcz_box box, double margin) {
    if (portal->kind == PCZ_SHAPE_SPHERE) {
        return box_distance(box, portal->solid.origin) <= v3_length(portal->solid.x) + margin;
    }
    pcz_plane sides[6];
    solid_planes(portal->solid, sides);
    return region_meets_solid(sides, 6, portal->solid.origin, transform_onto(box), margin);
}

static bool box_reaches_through(const model_portal *portal, uint32_t zone, pcz_box box,
                                double margin) {
    if (portal->kind == PCZ_SHAPE_POLYGON) {
        return boxes_meet(portal->bounds, box, fabs(margin)) &&
               polygon_meets_box(&portal->outline, box, margin);
    }
    return zone == portal->zone ? box_enters_solid(portal, box, margin)
                                : box_leaves_solid(portal, box, margin);
}

static void visit(const model *m, uint32_t zone, pcz_box box, double margin, zone_set *reached) {
    reached->has[zone] = true;
    for (uint32_t i = 0; i < m->portal_count; i++) {
        uint32_t beyond = NONE;
        if (model_side(&m->portals[i], zone, &beyond) && beyond != NONE && !reached->has[beyond] &&
            box_reaches_through(&m->portals[i], zone, box, margin)) {
            visit(m, beyond, box, margin, reached);
        }
    }
}

zone_set model_visits(const model *m, const model_node *node, double margin) {
    zone_set reached = {0};
    reached.has[node->home] = true;
    if (node->is_object && node->mask != 0) {
        visit(m, node->home, node->box, margin, &reached);
    }
    return reached;
}
