#include "generate.h"

const level_plan level_plans[PLAN_COUNT] = {
    [PLAN_DOORS] = {"doors", {4, 2, 4}, 8, .door = 0.8, .window = 0.2},
    [PLAN_CONCAVE] = {"concave",
                      {4, 2, 4},
                      8,
                      .corners = 6,
                      .joined = 0.35,
                      .door = 0.8,
                      .window = 0.3,
                      .wide = 0.2},
    [PLAN_DENSE] =
        {"dense", {4, 2, 4}, 6, .panes_per_wall = 3, .door = 1, .window = 0.3, .wide = 0.7},
    [PLAN_MANY_CORNERS] =
        {"many corners", {2, 1, 6}, 12, .corners = PCZ_MAX_CORNERS, .door = 1, .window = 0.3},
    [PLAN_SOLIDS] = {"solids",
                     {3, 1, 3},
                     20,
                     .door = 0.9,
                     .window = 0.3,
                     .shut = 0.1,
                     .box = 0.4,
                     .sphere = 0.5},
    [PLAN_ANTI_PORTALS] = {"anti-portals",
                           {3, 1, 3},
                           24,
                           .corners = 6,
                           .joined = 0.15,
                           .door = 1,
                           .window = 0.3,
                           .wide = 0.5,
                           .shut = 0.05,
                           .anti = 0.8},
    [PLAN_EVERYTHING] = {"everything",
                         {4, 2, 3},
                         8,
                         .panes_per_wall = 2,
                         .corners = 9,
                         .joined = 0.2,
                         .door = 0.9,
                         .window = 0.3,
                         .wide = 0.3,
                         .one_way = 0.15,
                         .shut = 0.1,
                         .blocking = 0.15,
                         .unlinked = 0.05,
                         .box = 0.15,
                         .sphere = 0.15,
                         .anti = 0.2},
    [PLAN_ON_GRID] = {"on a grid",
                      {4, 2, 4},
                      8,
                      .panes_per_wall = 2,
                      .on_grid = true,
                      .joined = 0.15,
                      .door = 0.9,
                      .window = 0.3,
                      .wide = 0.5,
                      .box = 0.1,
                      .anti = 0.15},
};

enum { MAX_SPAN = 8 };

typedef struct builder {
    model *m;
    const level_plan *plan;
    rng *random;
    bool spheres;
    double walls[3][MAX_SPAN + 1];
    uint32_t rooms[MAX_SPAN * MAX_SPAN * MAX_SPAN];
} builder;

static uint32_t cell_total(const builder *b) {
    return b->plan->cells[0] * b->plan->cells[1] * b->plan->cells[2];
}

static uint32_t stride(const builder *b, uint32_t axis) {
    return (axis > 0 ? b->plan->cells[0] : 1) * (axis > 1 ? b->plan->cells[1] : 1);
}

static uint32_t row_of(const builder *b, uint32_t cell, uint32_t axis) {
    return cell / stride(b, axis) % b->plan->cells[axis];
}

static pcz_box cell_box(const builder *b, uint32_t cell) {
    const double *x = &b->walls[0][row_of(b, cell, 0)];
    const double *y = &b->walls[1][row_of(b, cell, 1)];
    const double *z = &b->walls[2][row_of(b, cell, 2)];
    return (pcz_box){{x[0], y[0], z[0]}, {x[1], y[1], z[1]}};
}

static pcz_vec3 rounded(pcz_vec3 a) {
    return v3(round(a.x), round(a.y), round(a.z));
}

static pcz_vec3 with_axis(pcz_vec3 a, uint32_t axis, double value) {
    return v3(axis == 0 ? value : a.x, axis == 1 ? value : a.y, axis == 2 ? value : a.z);
}

static void lay_out_rooms(builder *b) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        b->walls[axis][0] = -8;
        for (uint32_t i = 0; i < b->plan->cells[axis]; i++) {
            const double width = b->plan->on_grid ? 8 : rng_between(b->random, 4, 9);
            b->walls[axis][i + 1] = b->walls[axis][i] + width;
        }
    }
    for (uint32_t cell = 0; cell < cell_total(b); cell++) {
        uint32_t room = NONE;
        for (uint32_t axis = 0; axis < 3; axis++) {
            if (row_of(b, cell, axis) > 0 && rng_chance(b->random, b->plan->joined)) {
                room = b->rooms[cell - stride(b, axis)];
            }
        }
        if (room == NONE || b->m->zones[room].cell_count == MAX_CELLS) {
            room = model_add_zone(b->m, b->m->root);
            b->m->zones[room].sky = rng_chance(b->random, 0.05);
        }
        model_zone *zone = &b->m->zones[room];
        zone->cells[zone->cell_count++] = cell_box(b, cell);
        b->rooms[cell] = room;
    }
    const uint32_t *counts = b->plan->cells;
    const pcz_vec3 end = {b->walls[0][counts[0]], b->walls[1][counts[1]], b->walls[2][counts[2]]};
    b->m->extent = box_grown((pcz_box){{-8, -8, -8}, end}, 1);
}

/* A rectangle that fills `area`, or a polygon within the ellipse that does. */
static void draw_outline(model_portal *portal, pcz_box area, pcz_vec3 normal, uint32_t corners,
                         rng *random) {
    const uint32_t axis = normal.x != 0 ? 0 : normal.y != 0 ? 1 : 2;
    const pcz_transform spread = transform_onto(area);
    polygon *outline = &portal->corners;
    outline->count = corners == 0 ? 4 : corners;
    for (uint32_t i = 0; i < outline->count; i++) {
        if (corners == 0) {
            const uint32_t high =
                (i == 1 || i == 2 ? 1u << (axis + 1) % 3 : 0) | (i >= 2 ? 1u << (axis + 2) % 3 : 0);
            outline->corners[i] = box_corner(area, high);
        } else {
            const double angle = 2 * TEST_PI * (i + rng_between(random, 0, 0.6)) / corners;
            const pcz_vec3 across = v3_scale(v3_axis((axis + 1) % 3), cos(angle));
            outline->corners[i] =
                transform_point(spread, v3_step(across, v3_axis((axis + 2) % 3), sin(angle)));
        }
    }
    if (v3_get(normal, axis) < 0) {
        polygon_reverse(outline);
    }
}

void generate_outline(model_portal *portal, pcz_vec3 normal, uint32_t corners, rng *random) {
    const pcz_transform spread = transform_onto(portal->pane);
    const pcz_vec3 low = rng_in_box(random, (pcz_box){{-0.98, -0.98, -0.98}, {-0.2, -0.2, -0.2}});
    const pcz_vec3 high = rng_in_box(random, (pcz_box){{0.2, 0.2, 0.2}, {0.98, 0.98, 0.98}});
    const pcz_box area = {transform_point(spread, low), transform_point(spread, high)};
    const uint32_t count =
        corners == 0 || rng_chance(random, 0.3) ? corners : 3 + rng_below(random, corners - 2);
    draw_outline(portal, area, normal, count, random);
}

static void add_opening(builder *b, uint32_t zone, uint32_t target, pcz_box pane, pcz_vec3 normal) {
    const level_plan *plan = b->plan;
    const bool swapped = rng_chance(b->random, 0.5);
    model_portal *portal = &b->m->portals[model_add_portal(b->m, swapped ? target : zone,
                                                           swapped ? zone : target, b->m->root)];
    normal = v3_scale(normal, swapped ? -1 : 1);
    portal->pane = pane;
    if (rng_chance(b->random, plan->wide)) {
        draw_outline(portal, pane, normal, 0, b->random);
    } else if (plan->on_grid) {
        draw_outline(portal, box_grown(pane, -1), normal, 0, b->random);
    } else {
        generate_outline(portal, normal, plan->corners, b->random);
    }
    portal->shut = rng_chance(b->random, plan->shut);
    portal->blocks = rng_chance(b->random, plan->blocking) ? rng_below(b->random, 32) : 0;
    if (rng_chance(b->random, plan->one_way)) {
        portal->flags = PCZ_PORTAL_ONE_WAY;
    } else if (rng_chance(b->random, plan->unlinked)) {
        portal->target = NONE;
    }
}

/* The wall at the high or low end of a cell, on one axis. */
static void pierce_wall(builder *b, uint32_t cell, uint32_t axis, bool high, uint32_t neighbour) {
    const double chance = neighbour == OUTSIDE ? b->plan->window : b->plan->door;
    if (neighbour == b->rooms[cell] || !rng_chance(b->random, chance)) {
        return;
    }
    const pcz_box box = cell_box(b, cell);
    const double level = v3_get(high ? box.max : box.min, axis);
    const pcz_box wall = {with_axis(box.min, axis, level), with_axis(box.max, axis, level)};
    const uint32_t along = (axis + 1 + rng_below(b->random, 2)) % 3;
    const uint32_t panes = 1 + rng_below(b->random, b->plan->panes_per_wall);
    for (uint32_t i = 0; i < panes; i++) {
        const double from = v3_get(v3_mix(wall.min, wall.max, (double)i / panes), along);
        const double to = v3_get(v3_mix(wall.min, wall.max, (i + 1.0) / panes), along);
        const pcz_box pane = {with_axis(wall.min, along, from), with_axis(wall.max, along, to)};
        add_opening(b, b->rooms[cell], neighbour, pane, v3_scale(v3_axis(axis), high ? -1 : 1));
    }
}

static void pierce_walls(builder *b, uint32_t cell) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint32_t row = row_of(b, cell, axis);
        pierce_wall(b, cell, axis, false, row > 0 ? b->rooms[cell - stride(b, axis)] : OUTSIDE);
        if (row + 1 == b->plan->cells[axis]) {
            pierce_wall(b, cell, axis, true, OUTSIDE);
        }
    }
}

/* A node in the middle of a cell, with at least 2 clear on every side. */
static uint32_t add_mount(builder *b, uint32_t cell) {
    const uint32_t mount = model_add_node(b->m, b->m->root, box_center(cell_box(b, cell)));
    b->m->nodes[mount].home = b->rooms[cell];
    if (!b->plan->on_grid) {
        b->m->nodes[mount].rotation = rng_rotation(b->random);
    }
    return mount;
}

static void add_solid(builder *b, uint32_t cell, pcz_shape_kind kind) {
    const uint32_t mount = add_mount(b, cell);
    const uint32_t inner = model_add_zone(b->m, mount);
    model_portal *portal = &b->m->portals[model_add_portal(b->m, b->rooms[cell], inner, mount)];
    portal->kind = kind;
    portal->pane = cell_box(b, cell);
    model_zone *zone = &b->m->zones[inner];
    zone->nested = true;
    if (kind == PCZ_SHAPE_SPHERE) {
        portal->half_size = cube_of(rng_between(b->random, 0.8, 1.9)).max;
        return;
    }
    portal->half_size = b->plan->on_grid
                            ? v3(2, 2, 2)
                            : rng_in_box(b->random, (pcz_box){{0.7, 0.7, 0.7}, {1.1, 1.1, 1.1}});
    if (b->plan->ships) {
        zone->carried = true;
        b->m->nodes[mount].rotation = (pcz_quat){0, 0, 0, 1};
    }
    portal->shut = rng_chance(b->random, b->plan->shut);
    zone->cells[zone->cell_count++] = box_round(v3(0, 0, 0), portal->half_size);
}

static void add_anti_portal(builder *b, uint32_t cell) {
    const uint32_t mount = add_mount(b, cell);
    model_portal *anti = &b->m->portals[model_add_portal(b->m, b->rooms[cell], NONE, mount)];
    anti->flags = PCZ_PORTAL_ANTI;
    anti->shut = rng_chance(b->random, b->plan->shut);
    const double half = b->plan->on_grid ? 2 : 1.4;
    anti->pane = box_round(v3(0, 0, 0), v3(half, half, 0));
    draw_outline(anti, anti->pane, v3(0, 0, 1), rng_chance(b->random, 0.5) ? 0 : b->plan->corners,
                 b->random);
}

static void furnish(builder *b, uint32_t cell) {
    if (rng_chance(b->random, b->plan->box)) {
        add_solid(b, cell, PCZ_SHAPE_BOX);
    } else if (rng_chance(b->random, b->plan->sphere) && b->spheres) {
        add_solid(b, cell, PCZ_SHAPE_SPHERE);
    } else if (rng_chance(b->random, b->plan->anti)) {
        add_anti_portal(b, cell);
    }
}

/* Mostly small, but some are slabs and rods that run through several rooms. */
void generate_bounds(model_node *node, rng *random) {
    const double size = rng_chance(random, 0.1) ? 1.5 : 0.4;
    pcz_vec3 half = rng_in_box(random, (pcz_box){{0.02, 0.02, 0.02}, {size, size, size}});
    if (rng_chance(random, 0.03)) {
        const uint32_t axis = rng_below(random, 3);
        half = with_axis(half, axis, rng_between(random, 3, 9));
    }
    node->is_object = true;
    node->bounds = box_round(rng_in_box(random, cube_of(0.3)), half);
    /* What has its origin at its feet may sink into floors, and has a random test of its own. */
    node->bounds.min.y -= fabs(node->bounds.min.y) < 0.05 * half.y ? 0.11 * half.y : 0;
    node->bounds.min.z -= fabs(node->bounds.min.z) < 0.05 * half.z ? 0.11 * half.z : 0;
}

static void add_object(builder *b) {
    const pcz_vec3 position = rng_in_box(b->random, b->m->extent);
    model_node *node = &b->m->nodes[model_add_node(b->m, b->m->root, position)];
    generate_bounds(node, b->random);
    node->mask = rng_chance(b->random, 0.8) ? UINT32_MAX : 1u << rng_below(b->random, 3);
    if (b->plan->on_grid) {
        node->position = v3_add(rounded(position), v3(0.5, 0.5, 0.5));
        node->bounds = box_grown(box_round(v3(0, 0, 0), rounded(node->bounds.max)), 0.5);
    } else if (rng_chance(b->random, 0.3)) {
        node->rotation = rng_rotation(b->random);
        /* Nodes that may come to be parents are scaled evenly, so that nothing shears. */
        const pcz_vec3 scale = rng_in_box(b->random, (pcz_box){{0.5, 0.5, 0.5}, {1.5, 1.5, 1.5}});
        node->scale = b->m->root == NONE ? v3(scale.x, scale.x, scale.x) : scale;
    }
}

static void place_root(builder *b, const placement *place) {
    model *m = b->m;
    m->root = model_add_node(m, NONE, v3(0, 0, 0));
    model_node *root = &m->nodes[m->root];
    root->rotation = place->rotation.w != 0 ? place->rotation : root->rotation;
    root->scale = place->scale.x != 0 ? place->scale : root->scale;
    m->margin *= fmax(fabs(root->scale.x), fmax(fabs(root->scale.y), fabs(root->scale.z)));
    b->spheres =
        fabs(root->scale.x) == fabs(root->scale.y) && fabs(root->scale.x) == fabs(root->scale.z);
}

model *generate_level(const level_plan *plan, const placement *place, rng *random) {
    builder b = {.m = model_start(), .plan = plan, .random = random, .spheres = true};
    model *m = b.m;
    m->zones[OUTSIDE].sky = true;
    if (place) {
        place_root(&b, place);
    }
    lay_out_rooms(&b);
    for (uint32_t cell = 0; cell < cell_total(&b); cell++) {
        pierce_walls(&b, cell);
        furnish(&b, cell);
    }
    for (uint32_t i = 0; i < cell_total(&b) * plan->objects_per_cell; i++) {
        add_object(&b);
    }
    model_settle(m);
    for (uint32_t i = 0; i < m->node_count; i++) {
        model_node *node = &m->nodes[i];
        node->home = node->is_object ? model_zone_at(m, node->transform.origin) : node->home;
        node->zones = model_visits(m, node, 0);
    }
    return m;
}

pcz_vec3 generate_point(const model *m, rng *random) {
    const pcz_box area = box_grown(m->extent, rng_chance(random, 0.1) ? 10 : -1);
    return transform_point(model_frame(m, m->root), rng_in_box(random, area));
}

static pcz_vec3 point_by_a_portal(const model *m, rng *random) {
    const model_portal *portal = &m->portals[rng_below(random, m->portal_count)];
    const double distance = m->margin * pow(10, rng_between(random, 1, 4));
    if (portal->kind != PCZ_SHAPE_POLYGON) {
        return transform_point(portal->solid, rng_in_box(random, cube_of(1.2)));
    }
    const pcz_vec3 corner = portal->outline.corners[rng_below(random, portal->outline.count)];
    const pcz_vec3 within =
        v3_mix(polygon_center(&portal->outline), corner, rng_between(random, 0, 0.95));
    return v3_step(within, portal->plane.normal, rng_chance(random, 0.5) ? distance : -distance);
}

lens generate_lens(const model *m, bool orthographic, rng *random) {
    const double unit = m->margin * 1e4;
    lens view = {.rotation = rng_rotation(random), .orthographic = orthographic};
    do {
        const bool in_doorway = m->portal_count > 0 && rng_chance(random, 0.25);
        view.eye = in_doorway ? point_by_a_portal(m, random) : generate_point(m, random);
        view.zone = model_zone_at(m, view.eye);
    } while (orthographic && view.zone != OUTSIDE && m->zones[view.zone].cell_count == 0);
    view.high.y = orthographic ? unit * rng_between(random, 0.2, 5)
                               : tan(degrees(rng_between(random, 15, 65)));
    view.high.x = view.high.y * rng_between(random, 0.6, 2);
    view.low = v3_scale(view.high, -1);
    view.z_near = orthographic ? 0 : unit * rng_between(random, 0.01, 0.5);
    view.z_far = rng_chance(random, 0.5) ? HUGE_VAL : unit * rng_between(random, 4, 60);
    view.mask = rng_chance(random, 0.8) ? 0 : 1 + rng_below(random, 7);
    return view;
}
