/* What a step of edits should lead to: homes, and the events that tell of them. */
#include "edits.h"
#include "route.h"

#include <string.h>

static bool changes_home(const pcz_event *event) {
    return event->kind == PCZ_EVENT_CROSSED || event->kind == PCZ_EVENT_RELOCATED;
}

/* The next change of home for a node at or after `*cursor`, or null. */
static const pcz_event *next_change(const editor *e, const model_node *node, uint32_t *cursor) {
    const pcz_update *done = e->s->f->update;
    while (*cursor < done->event_count) {
        const pcz_event *event = &done->events[(*cursor)++];
        if (event->node.bits == node->handle.bits && changes_home(event)) {
            return event;
        }
    }
    return NULL;
}

static void expect_change(const editor *e, const model_node *node, uint32_t *cursor,
                          pcz_event_kind kind, uint32_t from, uint32_t to) {
    const pcz_event *event = next_change(e, node, cursor);
    const model_zone *zones = e->s->m->zones;
    if (!event || event->kind != kind || event->from.bits != zones[from].handle.bits ||
        event->to.bits != zones[to].handle.bits) {
        const pcz_vec3 at = node->transform.origin;
        describe_zone(e->s, from);
        fail_msg("node %u at %g %g %g should have an event of kind %u from zone %u to %u, but has "
                 "kind %u",
                 (unsigned)(node - e->s->m->nodes), at.x, at.y, at.z, kind, from, to,
                 event ? event->kind : 0);
    }
}

static void expect_changes(const editor *e, const model_node *node, const route *way,
                           uint32_t home) {
    uint32_t cursor = 0;
    for (uint32_t i = 0; i + 1 < way->leg_count; i++) {
        const bool barred = e->s->m->portals[way->legs[i].exit].blocks & PCZ_CHANNEL_MOVEMENT;
        expect_change(e, node, &cursor, barred ? PCZ_EVENT_RELOCATED : PCZ_EVENT_CROSSED,
                      way->legs[i].zone, way->legs[i + 1].zone);
    }
    if (home != last_leg(way)->zone) {
        expect_change(e, node, &cursor, PCZ_EVENT_RELOCATED, last_leg(way)->zone, home);
    }
    assert_true(next_change(e, node, &cursor) == NULL);
    e->s->sum.crossings += way->leg_count - 1;
}

static uint32_t reported_home(const editor *e, const model_node *node) {
    return stage_zone_index(e->s, home_of(e->s->f, node->handle));
}

/* A node may stray from its zone's volume by a thousandth of the least half size. */
static bool is_within_leeway(const model *m, uint32_t zone, pcz_vec3 point) {
    const pcz_box bounds = model_zone_bounds(m, zone);
    const pcz_vec3 size = v3_sub(bounds.max, bounds.min);
    const double leeway = fmin(size.x, fmin(size.y, size.z)) / 2000;
    return model_zone_holds(m, zone, point, leeway + m->margin) &&
           !model_zone_holds(m, zone, point, 0);
}

static uint32_t travel(editor *e, const model_node *node, uint32_t zone, pcz_vec3 from,
                       bool with_events) {
    const model *m = e->s->m;
    const pcz_vec3 to = node->transform.origin;
    const route way = follow_segment(m, zone, from, to, 0);
    const uint32_t reached = last_leg(&way)->zone;
    /* From a zone that has no walls, nothing says what follows a portal that leads nowhere. */
    const bool stranded = last_leg(&way)->exit != NONE && reached == OUTSIDE;
    e->s->sum.compared++;
    if (way.grazed || way.close || stranded || model_near_boundary(m, to) ||
        is_within_leeway(m, reached, to)) {
        e->s->sum.doubtful++;
        return reported_home(e, node);
    }
    const bool plausible = reached == OUTSIDE || model_zone_holds(m, reached, to, 0);
    const uint32_t located = model_locate(m, to);
    /* Coming in through a wall from a zone that also holds the point may be noticed, or not. */
    const uint32_t home = plausible && reported_home(e, node) != located ? reached : located;
    if (with_events && last_leg(&way)->exit == NONE) {
        expect_changes(e, node, &way, home);
    }
    return home;
}

static uint32_t home_after_sweep(const editor *e, const model_node *node) {
    const model_portal *portal = &e->s->m->portals[e->moved_solid];
    if (node->home != portal->zone && node->home != portal->target) {
        return node->home;
    }
    if (model_near_boundary(e->s->m, node->transform.origin)) {
        return reported_home(e, node);
    }
    const bool inside = model_solid_holds(portal, node->transform.origin, 0);
    return inside ? portal->target : portal->zone;
}

/* However it moved, its events lead from the old home to the new one. */
static void expect_chain(const editor *e, const model_node *node, pcz_zone at) {
    uint32_t cursor = 0;
    for (const pcz_event *event = next_change(e, node, &cursor); event;
         event = next_change(e, node, &cursor)) {
        assert_same(event->from, at);
        at = event->to;
    }
    assert_same(at, home_of(e->s->f, node->handle));
}

static void settle_home(editor *e, uint32_t index) {
    model *m = e->s->m;
    model_node *node = &m->nodes[index];
    const arrival how = e->arrivals[index];
    e->arrivals[index] = SETTLED;
    if (how == SETTLED || !node->alive || !node->is_object) {
        return;
    }
    if (e->entered[index].has[node->home]) {
        expect_chain(e, node, m->zones[node->home].handle);
    }
    const pcz_vec3 point = node->transform.origin;
    if (how == AS_NEW && node->parent != NONE) {
        settle_home(e, node->parent);
        const model_node *parent = &m->nodes[node->parent];
        node->home = travel(e, node, parent->home, parent->transform.origin, false);
    } else if (how != BY_PATH) {
        node->home =
            model_near_boundary(m, point) ? reported_home(e, node) : model_locate(m, point);
    } else if (e->moved_solid != NONE) {
        node->home = home_after_sweep(e, node);
    } else if (v3_distance(point, e->before[index]) > 1e-9) {
        node->home = travel(e, node, node->home, e->before[index], true);
    }
}

static void balance_events(editor *e) {
    const pcz_update *done = e->s->f->update;
    const model *m = e->s->m;
    for (uint32_t i = 0; i < done->event_count; i++) {
        const pcz_event *event = &done->events[i];
        if (event->id == 0 || changes_home(event)) {
            continue;
        }
        const uint32_t node = stage_node_index(e->s, event->node, event->id);
        const bool entering = event->kind == PCZ_EVENT_ENTERED;
        if (m->nodes[node].is_object) {
            bool *within =
                &e->entered[node].has[stage_zone_index(e->s, entering ? event->to : event->from)];
            assert_true(*within != entering);
            *within = entering;
        }
    }
    for (uint32_t i = 0; i < m->node_count; i++) {
        const model_node *node = &m->nodes[i];
        const zone_set expected = node->alive && node->is_object ? node->zones : (zone_set){0};
        if (memcmp(&expected, &e->entered[i], sizeof expected) != 0) {
            fail_msg("the events of node %u do not add up to its zones", i);
        }
    }
}

void compare_outcome(editor *e) {
    model_settle(e->s->m);
    for (uint32_t i = 0; i < e->s->m->node_count; i++) {
        settle_home(e, i);
    }
    compare_nodes(e->s);
    balance_events(e);
}

void editor_start(editor *e, stage *s, bool hierarchies) {
    memset(e, 0, sizeof *e);
    e->s = s;
    e->hierarchies = hierarchies;
    balance_events(e);
}

void editor_step(editor *e) {
    for (uint32_t i = 0; i < e->s->m->node_count; i++) {
        e->before[i] = e->s->m->nodes[i].transform.origin;
        e->arrivals[i] = BY_PATH;
    }
    e->moved_solid = NONE;
    make_random_edits(e);
    update(e->s->f);
    compare_outcome(e);
}
