#include "edits.h"

static pcz_world *world_of(const editor *e) {
    return e->s->f->world;
}

static uint32_t pick_object(editor *e) {
    for (;;) {
        const uint32_t index = rng_below(&e->s->random, e->s->m->node_count);
        if (e->s->m->nodes[index].alive && e->s->m->nodes[index].is_object) {
            return index;
        }
    }
}

static uint32_t pick_portal(editor *e) {
    return rng_below(&e->s->random, e->s->m->portal_count);
}

static bool descends_from(const model *m, uint32_t node, uint32_t ancestor) {
    return node != NONE && (node == ancestor || descends_from(m, m->nodes[node].parent, ancestor));
}

static void arrive_with_descendants(editor *e, uint32_t node) {
    for (uint32_t i = 0; i < e->s->m->node_count; i++) {
        e->arrivals[i] = descends_from(e->s->m, i, node) ? AS_NEW : e->arrivals[i];
    }
}

static pcz_vec3 given_position(const editor *e, const model_node *node) {
    return node->parent == NONE ? stage_point(e->s, node->position) : node->position;
}

static void set_position(editor *e, model_node *node, pcz_vec3 position) {
    node->position = position;
    assert_ok(e->s->f, pcz_node_set_position(world_of(e), node->handle, given_position(e, node)));
}

static void set_scale(editor *e, model_node *node, double scale) {
    node->scale = v3(scale, scale, scale);
    assert_ok(e->s->f, pcz_node_set_scale(world_of(e), node->handle, node->scale));
}

static pcz_vec3 new_position(editor *e, uint32_t parent) {
    rng *random = &e->s->random;
    return parent == NONE ? generate_point(e->s->m, random) : rng_in_box(random, cube_of(3));
}

/* A root often makes for a portal, and goes on a little way. */
static void move(editor *e) {
    rng *random = &e->s->random;
    model_node *node = &e->s->m->nodes[pick_object(e)];
    pcz_vec3 goal = v3_add(node->position, rng_in_box(random, cube_of(1.5)));
    if (node->parent != NONE || rng_chance(random, 0.2)) {
        goal = new_position(e, node->parent);
    }
    for (uint32_t i = 0; i < 10 && node->parent == NONE; i++) {
        const model_portal *portal = &e->s->m->portals[pick_portal(e)];
        if (portal->zone == node->home || portal->target == node->home) {
            const pcz_vec3 aim = rng_in_box(random, portal->bounds);
            goal = v3_step(aim, v3_unit(v3_sub(aim, node->position)), rng_between(random, -1, 8));
        }
    }
    set_position(e, node, goal);
}

static void turn(editor *e) {
    model_node *node = &e->s->m->nodes[pick_object(e)];
    node->rotation = rng_rotation(&e->s->random);
    const pcz_quat given =
        node->parent == NONE ? stage_rotation(e->s, node->rotation) : node->rotation;
    assert_ok(e->s->f, pcz_node_set_rotation(world_of(e), node->handle, given));
}

static void rescale(editor *e) {
    model_node *node = &e->s->m->nodes[pick_object(e)];
    set_scale(e, node, rng_between(&e->s->random, 0.5, 1.5));
}

static void resize(editor *e) {
    model_node *node = &e->s->m->nodes[pick_object(e)];
    generate_bounds(node, &e->s->random);
    assert_ok(e->s->f, pcz_node_set_bounds(world_of(e), node->handle, node->bounds));
}

static void remask(editor *e) {
    model_node *node = &e->s->m->nodes[pick_object(e)];
    node->mask = rng_below(&e->s->random, 4);
    assert_ok(e->s->f, pcz_node_set_mask(world_of(e), node->handle, node->mask));
}

static void open_or_close(editor *e) {
    model_portal *portal = &e->s->m->portals[pick_portal(e)];
    if (portal->alive) {
        portal->shut = rng_chance(&e->s->random, 0.3);
        portal->blocks = rng_chance(&e->s->random, 0.3) ? rng_below(&e->s->random, 32) : 0;
        const double openness = portal->shut ? 0 : rng_between(&e->s->random, 0.01, 1);
        assert_ok(e->s->f, pcz_portal_set_openness(world_of(e), portal->handle, openness));
        assert_ok(e->s->f, pcz_portal_set_blocks(world_of(e), portal->handle, portal->blocks));
    }
}

static void teleport(editor *e) {
    const uint32_t index = pick_object(e);
    model_node *node = &e->s->m->nodes[index];
    node->position = new_position(e, node->parent);
    assert_ok(e->s->f,
              pcz_node_teleport(world_of(e), node->handle, given_position(e, node), NO_ZONE));
    arrive_with_descendants(e, index);
}

static void create_object(editor *e) {
    const uint32_t parent =
        e->hierarchies && rng_chance(&e->s->random, 0.6) ? pick_object(e) : NONE;
    const uint32_t index = model_add_node(e->s->m, parent, new_position(e, parent));
    generate_bounds(&e->s->m->nodes[index], &e->s->random);
    stage_add_node(e->s, index, false);
    e->arrivals[index] = AS_NEW;
}

static void destroy_object(editor *e) {
    model *m = e->s->m;
    const uint32_t index = pick_object(e);
    assert_ok(e->s->f, pcz_node_destroy(world_of(e), m->nodes[index].handle));
    for (uint32_t i = 0; i < m->node_count; i++) {
        m->nodes[i].alive &= !descends_from(m, i, index);
    }
}

static pcz_quat total_rotation(const model *m, uint32_t node) {
    return node == NONE
               ? (pcz_quat){0, 0, 0, 1}
               : quat_then(m->nodes[node].rotation, total_rotation(m, m->nodes[node].parent));
}

static void reparent(editor *e) {
    model *m = e->s->m;
    const uint32_t index = pick_object(e);
    const uint32_t parent = rng_chance(&e->s->random, 0.3) ? NONE : pick_object(e);
    model_node *node = &m->nodes[index];
    if (!e->hierarchies || descends_from(m, parent, index)) {
        return;
    }
    const bool jumps = node->parent != NONE && parent != NONE && parent != node->parent &&
                       rng_chance(&e->s->random, 0.5);
    assert_ok(e->s->f, pcz_node_set_parent(world_of(e), node->handle, stage_mount(e->s, parent),
                                           jumps ? PCZ_KEEP_LOCAL : PCZ_KEEP_WORLD));
    if (jumps) {
        arrive_with_descendants(e, index);
    } else {
        const pcz_transform frame = model_frame(m, parent);
        const double scale = v3_length(node->transform.x) / v3_length(frame.x);
        node->position = transform_back(frame, node->transform.origin);
        node->rotation =
            quat_then(total_rotation(m, index), quat_inverse(total_rotation(m, parent)));
        node->scale = v3(scale, scale, scale);
    }
    node->parent = parent;
}

static bool is_in_wall(const model_portal *portal) {
    return portal->kind == PCZ_SHAPE_POLYGON && !(portal->flags & PCZ_PORTAL_ANTI);
}

static void redraw(editor *e, model_portal *portal) {
    generate_outline(portal, portal->plane.normal, 8, &e->s->random);
    for (uint32_t i = 0; portal->node != NONE && i < portal->corners.count; i++) {
        portal->corners.corners[i] = v3_sub(portal->corners.corners[i], box_center(portal->pane));
    }
}

static void destroy_portal(editor *e, model_portal *portal) {
    assert_ok(e->s->f, pcz_portal_destroy(world_of(e), portal->handle));
    portal->alive = false;
}

/* An opening that is made again gets a node, so that it can slide. */
static void brick_up_or_break_through(editor *e) {
    model *m = e->s->m;
    const uint32_t index = pick_portal(e);
    model_portal *portal = &m->portals[index];
    if (!is_in_wall(portal) || portal->target == NONE || !m->zones[portal->zone].alive ||
        !m->zones[portal->target].alive) {
        return;
    }
    if (portal->alive) {
        destroy_portal(e, portal);
    }
    if (rng_chance(&e->s->random, 0.7)) {
        portal->alive = true;
        portal->node = model_add_node(m, NONE, box_center(portal->pane));
        stage_add_node(e->s, portal->node, false);
        redraw(e, portal);
        stage_add_portal(e->s, index);
    }
}

static void set_shape(editor *e, const model_portal *portal) {
    polygon corners;
    const pcz_shape shape = stage_shape(e->s, portal, false, &corners);
    assert_ok(e->s->f, pcz_portal_set_shape(world_of(e), portal->handle, &shape));
}

static void reshape_portal(editor *e) {
    model_portal *portal = &e->s->m->portals[pick_portal(e)];
    if (portal->alive && is_in_wall(portal) && portal->target != NONE) {
        redraw(e, portal);
        set_shape(e, portal);
        portal->reshaped = true;
    }
}

static void slide_door(editor *e, const model_portal *portal) {
    model_node *mount = &e->s->m->nodes[portal->node];
    const double scale = rng_between(&e->s->random, 0.3, 1);
    const pcz_vec3 anchor = rng_in_box(&e->s->random, portal->pane);
    set_scale(e, mount, scale);
    set_position(e, mount, v3_mix(box_center(portal->pane), anchor, 1 - scale));
}

/* It stays within its cell, so it only ever trades nodes with one room. */
static void sail(editor *e, uint32_t index) {
    model *m = e->s->m;
    const model_portal *portal = &m->portals[index];
    model_node *mount = &m->nodes[portal->node];
    const pcz_vec3 goal = rng_in_box(&e->s->random, box_grown(portal->pane, -1.95));
    for (uint32_t i = 0; i < m->node_count && m->zones[portal->target].carried; i++) {
        if (m->nodes[i].is_object && m->nodes[i].home == portal->target) {
            m->nodes[i].position = v3_add(m->nodes[i].position, v3_sub(goal, mount->position));
        }
    }
    set_position(e, mount, goal);
    e->moved_solid = index;
}

static void move_portal(editor *e) {
    for (uint32_t attempt = 0; attempt < 20; attempt++) {
        const uint32_t index = pick_portal(e);
        const model_portal *portal = &e->s->m->portals[index];
        if (portal->alive && portal->node != NONE && is_in_wall(portal)) {
            slide_door(e, portal);
            return;
        }
        if (portal->kind == PCZ_SHAPE_BOX) {
            sail(e, index);
            return;
        }
    }
}

static void turn_portal_round(model_portal *portal) {
    const uint32_t zone = portal->zone;
    portal->zone = portal->target;
    portal->target = zone;
    polygon_reverse(&portal->corners);
}

static void cut_off(editor *e, model_portal *portal, uint32_t room) {
    if (portal->flags != 0 || portal->target == NONE) {
        destroy_portal(e, portal);
        return;
    }
    if (portal->zone == room) {
        portal->handle = portal_info(e->s->f, portal->handle).other_side;
        turn_portal_round(portal);
    }
    portal->target = NONE;
    portal->lost_target = room;
}

static void demolish(editor *e, uint32_t room) {
    model *m = e->s->m;
    for (uint32_t i = 0; i < m->portal_count; i++) {
        model_portal *portal = &m->portals[i];
        if (portal->alive && (portal->zone == room || portal->target == room)) {
            cut_off(e, portal, room);
        }
    }
    assert_ok(e->s->f, pcz_zone_destroy(world_of(e), m->zones[room].handle));
    m->zones[room].alive = false;
    /* A side that was linked second goes back to its own shape, which may be out of date. */
    for (uint32_t i = 0; i < m->portal_count; i++) {
        if (m->portals[i].alive && m->portals[i].lost_target == room && m->portals[i].reshaped) {
            set_shape(e, &m->portals[i]);
        }
    }
    for (uint32_t i = 0; i < m->node_count; i++) {
        e->arrivals[i] = m->nodes[i].home == room ? BY_VOLUME : BY_PATH;
    }
}

static void rebuild(editor *e, uint32_t room) {
    model *m = e->s->m;
    m->zones[room].alive = true;
    stage_add_zone(e->s, room);
    for (uint32_t i = 0; i < m->portal_count; i++) {
        model_portal *portal = &m->portals[i];
        if (portal->alive && portal->lost_target == room) {
            polygon corners;
            const pcz_portal_desc desc = {.zone = m->zones[room].handle,
                                          .node = stage_mount(e->s, portal->node),
                                          .shape = stage_shape(e->s, portal, true, &corners)};
            const pcz_portal half = add_portal(e->s->f, desc);
            assert_ok(e->s->f, pcz_portal_link(world_of(e), portal->handle, half));
            portal->target = room;
            portal->lost_target = NONE;
        }
    }
    const pcz_box everywhere = box_round(e->s->how.offset, v3(1000, 1000, 1000));
    assert_ok(e->s->f, pcz_world_relocate(world_of(e), everywhere));
    for (uint32_t i = 0; i < m->node_count; i++) {
        e->arrivals[i] = BY_VOLUME;
    }
}

/* One room is down at a time, and never one that has to do with a box portal. */
static void demolish_or_rebuild(editor *e) {
    const model *m = e->s->m;
    for (uint32_t room = 1; room < m->zone_count; room++) {
        if (!m->zones[room].alive) {
            rebuild(e, room);
            return;
        }
    }
    const uint32_t room = 1 + rng_below(&e->s->random, m->zone_count - 1);
    for (uint32_t i = 0; i < m->portal_count; i++) {
        const model_portal *portal = &m->portals[i];
        if (portal->kind != PCZ_SHAPE_POLYGON && (portal->zone == room || portal->target == room)) {
            return;
        }
    }
    demolish(e, room);
}

static void move_carrier(editor *e) {
    stage *s = e->s;
    s->how.offset = v3_add(s->how.offset, rng_in_box(&s->random, cube_of(30)));
    s->how.turn = rng_rotation(&s->random);
    assert_ok(s->f, pcz_node_set_position(world_of(e), s->carrier, s->how.offset));
    assert_ok(s->f, pcz_node_set_rotation(world_of(e), s->carrier, s->how.turn));
}

typedef struct edit {
    const char *name;
    void (*make)(editor *e);
} edit;

void make_random_edits(editor *e) {
    static void (*const together[])(editor *) = {move, move,    move,   move,   move,
                                                 turn, rescale, resize, remask, open_or_close};
    static const edit alone[] = {
        {"teleport", teleport},
        {"create", create_object},
        {"create", create_object},
        {"destroy", destroy_object},
        {"reparent", reparent},
        {"reparent", reparent},
        {"remake a portal", brick_up_or_break_through},
        {"reshape a portal", reshape_portal},
        {"move a portal", move_portal},
        {"move a portal", move_portal},
        {"demolish or rebuild", demolish_or_rebuild},
    };
    rng *random = &e->s->random;
    if (rng_chance(random, 0.6)) {
        const edit *chosen = &alone[rng_below(random, COUNT_OF(alone))];
        e->s->f->doing = chosen->name;
        chosen->make(e);
        return;
    }
    e->s->f->doing = "move things";
    if (e->s->how.carried && rng_chance(random, 0.5)) {
        e->s->f->doing = "move things and their carrier";
        move_carrier(e);
    }
    for (uint32_t i = rng_below(random, 12); i > 0; i--) {
        together[rng_below(random, COUNT_OF(together))](e);
    }
}
