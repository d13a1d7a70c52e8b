#include "route.h"

typedef struct meeting {
    double t;
    bool grazing;
} meeting;

static bool meet_polygon(const model_portal *portal, double facing, line path, double margin,
                         meeting *out) {
    const double approach = v3_dot(portal->plane.normal, path.direction);
    /* A line that lies in the plane would cross it by rounding alone. */
    if (approach * facing >= 0 ||
        approach * approach < 1e-28 * v3_dot(path.direction, path.direction)) {
        return false;
    }
    out->t = -plane_distance(portal->plane, path.origin) / approach;
    const pcz_vec3 point = v3_step(path.origin, path.direction, out->t);
    if (!boxes_meet(portal->bounds, (pcz_box){point, point}, margin)) {
        return false;
    }
    const double clearance = polygon_clearance(&portal->outline, portal->plane.normal, point);
    out->grazing = clearance < margin;
    return clearance > -margin;
}

/* The part of an endless line that is within a solid, made larger by `growth` of its size. */
static bool chord(const model_portal *portal, line path, double growth, line *out) {
    const pcz_vec3 start = transform_back(portal->solid, path.origin);
    const pcz_vec3 next = transform_back(portal->solid, v3_add(path.origin, path.direction));
    *out = (line){start, v3_sub(next, start), -HUGE_VAL, HUGE_VAL};
    if (portal->kind == PCZ_SHAPE_BOX) {
        return box_cuts_line(cube_of(1 + growth), out);
    }
    const double speed = v3_length(out->direction);
    const double nearest = -v3_dot(start, out->direction) / (speed * speed);
    const double miss = v3_length(v3_step(start, out->direction, nearest));
    const double half = sqrt(fmax((1 + growth) * (1 + growth) - miss * miss, 0)) / speed;
    out->from = nearest - half;
    out->to = nearest + half;
    return miss < 1 + growth;
}

static bool meet_solid(const model_portal *portal, bool entering, line path, double margin,
                       meeting *out) {
    const double growth = margin / v3_length(portal->solid.x);
    line inside;
    out->grazing = !chord(portal, path, -growth, &inside);
    if (!chord(portal, path, out->grazing ? growth : 0, &inside)) {
        return false;
    }
    out->t = entering ? inside.from : inside.to;
    return true;
}

static bool meet(const model *m, const model_portal *portal, uint32_t zone, line path,
                 pcz_channels channels, meeting *out) {
    if (portal->flags & PCZ_PORTAL_ANTI) {
        return portal->alive && portal->zone == zone && channels == PCZ_CHANNEL_SIGHT &&
               model_passes(portal, PCZ_CHANNEL_SIGHT) &&
               (meet_polygon(portal, 1, path, m->margin, out) ||
                meet_polygon(portal, -1, path, m->margin, out));
    }
    uint32_t beyond = NONE;
    if (!model_side(portal, zone, &beyond)) {
        return false;
    }
    return portal->kind == PCZ_SHAPE_POLYGON
               ? meet_polygon(portal, portal->zone == zone ? 1 : -1, path, m->margin, out)
               : meet_solid(portal, portal->zone == zone, path, m->margin, out);
}

/* Shortens the last leg to the first portal on it. */
static void find_exit(const model *m, line path, pcz_channels channels, route *way) {
    leg *current = &way->legs[way->leg_count - 1];
    const double slack = m->margin / v3_length(path.direction);
    for (uint32_t i = 0; i < m->portal_count; i++) {
        meeting met = {0};
        if (!meet(m, &m->portals[i], current->zone, path, channels, &met)) {
            continue;
        }
        way->close |= fabs(met.t - current->from) < slack || fabs(met.t - path.to) < slack;
        if (met.t >= current->from && met.t < current->to) {
            current->to = met.t;
            current->exit = i;
            way->grazed = met.grazing;
        }
    }
}

route follow_line(const model *m, uint32_t zone, line path, pcz_channels channels) {
    route way = {.leg_count = 1, .legs = {{zone, path.from, path.to, NONE}}};
    for (;;) {
        find_exit(m, path, channels, &way);
        const leg *current = last_leg(&way);
        way.grazed |= way.leg_count == MAX_LEGS;
        if (current->exit == NONE || way.grazed) {
            return way;
        }
        const model_portal *portal = &m->portals[current->exit];
        uint32_t beyond = NONE;
        if (!model_side(portal, current->zone, &beyond) || beyond == NONE ||
            !model_passes(portal, channels)) {
            return way;
        }
        way.legs[way.leg_count++] = (leg){beyond, current->to, path.to, NONE};
    }
}

route follow_segment(const model *m, uint32_t zone, pcz_vec3 from, pcz_vec3 to,
                     pcz_channels channels) {
    return follow_line(m, zone, (line){from, v3_sub(to, from), 0, 1}, channels);
}

/* Visits the leaves along the line in order. False once one is solid. */
static bool descend(const pcz_branch *tree, int32_t at, line path, route *way);

static bool descend_child(const pcz_branch *tree, int32_t child, line path, route *way) {
    if (child >= 0) {
        return child > 0 && descend(tree, child, path, way);
    }
    if (last_leg(way)->zone != (uint32_t)-child && way->leg_count < MAX_LEGS) {
        way->legs[way->leg_count++] = (leg){(uint32_t)-child, path.from, path.to, NONE};
    }
    way->legs[way->leg_count - 1].to = path.to;
    return way->leg_count < MAX_LEGS;
}

static bool descend(const pcz_branch *tree, int32_t at, line path, route *way) {
    const pcz_branch *branch = &tree[at];
    const double height = plane_distance(branch->plane, path.origin);
    const double climb = v3_dot(branch->plane.normal, path.direction);
    if (climb == 0) {
        return descend_child(tree, height > 0 ? branch->front : branch->back, path, way);
    }
    const double split = -height / climb;
    line before = path;
    line after = path;
    before.to = fmin(split, path.to);
    after.from = fmax(split, path.from);
    return (before.from >= before.to ||
            descend_child(tree, climb > 0 ? branch->back : branch->front, before, way)) &&
           (after.from >= after.to ||
            descend_child(tree, climb > 0 ? branch->front : branch->back, after, way));
}

route follow_tree(const model *m, line path) {
    const uint32_t zone = model_locate(m, v3_step(path.origin, path.direction, path.from));
    route way = {.leg_count = 1, .legs = {{zone, path.from, path.from, NONE}}};
    descend(m->tree, 0, path, &way);
    return way;
}
