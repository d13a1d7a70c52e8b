#include "warps.h"

static pcz_vec3 to_own(const model_warp *warp, pcz_vec3 point) {
    return v3_turn(quat_inverse(warp->rotation), v3_sub(point, warp->center));
}

static pcz_vec3 from_own(const model_warp *warp, pcz_vec3 point) {
    return v3_add(warp->center, v3_turn(warp->rotation, point));
}

pcz_vec3 warp_point(const warp_set *set, uint32_t index, pcz_vec3 point) {
    const model_warp *warp = &set->warps[index];
    const pcz_vec3 own = to_own(warp, point);
    return from_own(&set->warps[warp->exit],
                    v3(warp->exit == index ? own.x : -own.x, own.y, -own.z));
}

static void add_warp(stage *s, warp_set *set, uint32_t exit, pcz_vec3 half_size) {
    const model *m = s->m;
    model_warp *warp = &set->warps[set->count];
    *warp =
        (model_warp){.exit = exit, .half_size = half_size, .rotation = rng_rotation(&s->random)};
    do {
        warp->center = generate_point(m, &s->random);
        warp->zone = model_zone_at(m, warp->center);
    } while (warp->zone == OUTSIDE ||
             !model_zone_holds(m, warp->zone, warp->center, -1.01 * v3_length(half_size)));
    const double x = half_size.x;
    const double y = half_size.y;
    const pcz_vec3 corners[] = {{-x, -y, 0}, {x, -y, 0}, {x, y, 0}, {-x, y, 0}};
    const pcz_node_desc mount = {
        .parent = s->carrier, .position = warp->center, .rotation = warp->rotation};
    warp->handle =
        add_portal(s->f, (pcz_portal_desc){.zone = m->zones[warp->zone].handle,
                                           .node = add_node(s->f, mount),
                                           .shape = {.corner_count = 4, .corners = corners},
                                           .flags = exit == set->count ? PCZ_PORTAL_MIRROR : 0});
    set->count++;
}

warp_set stage_add_warps(stage *s, uint32_t mirrors, uint32_t teleporters) {
    warp_set set = {0};
    const double unit = s->m->margin * 1e4;
    for (uint32_t i = 0; i < mirrors + teleporters; i++) {
        const pcz_vec3 half_size =
            v3_scale(v3(rng_between(&s->random, 0.4, 1), rng_between(&s->random, 0.4, 1), 0), unit);
        const uint32_t first = set.count;
        add_warp(s, &set, i < mirrors ? first : first + 1, half_size);
        if (i >= mirrors) {
            add_warp(s, &set, first, half_size);
            assert_ok(s->f, pcz_portal_link_warp(s->f->world, set.warps[first].handle,
                                                 set.warps[first + 1].handle));
        }
    }
    update(s->f);
    return set;
}

/* Cuts the route short at the first warp that it goes into. Returns whether that is in doubt. */
static bool end_at_warp(const model *m, const warp_set *set, pcz_channels channels, bounce *part) {
    bool doubtful = false;
    part->warp = NONE;
    for (uint32_t k = 0; k < part->way.leg_count; k++) {
        leg *within = &part->way.legs[k];
        for (uint32_t i = 0; i < set->count; i++) {
            const model_warp *warp = &set->warps[i];
            const pcz_vec3 from = to_own(warp, part->path.origin);
            const pcz_vec3 step = v3_turn(quat_inverse(warp->rotation), part->path.direction);
            const double t = -from.z / step.z;
            if (warp->zone != within->zone || step.z >= 0 || t < within->from || t > within->to ||
                (warp->exit == i && !(channels & (PCZ_CHANNEL_SIGHT | PCZ_CHANNEL_LIGHT)))) {
                continue;
            }
            const pcz_vec3 at = v3_step(from, step, t);
            const double clearance =
                fmin(warp->half_size.x - fabs(at.x), warp->half_size.y - fabs(at.y));
            doubtful = doubtful || fabs(clearance) < m->margin;
            if (clearance > 0) {
                within->to = t;
                part->way.leg_count = k + 1;
                part->warp = i;
            }
        }
    }
    return doubtful || (part->warp == NONE && part->way.grazed);
}

warped_route follow_warped(const model *m, const warp_set *set, uint32_t zone, line path,
                           pcz_channels channels) {
    warped_route whole = {0};
    for (;;) {
        bounce *part = &whole.bounces[whole.count++];
        part->path = path;
        part->way = follow_line(m, zone, path, channels);
        whole.doubtful = end_at_warp(m, set, channels, part) ||
                         (part->warp != NONE && whole.count > MAX_BOUNCES);
        if (whole.doubtful || part->warp == NONE) {
            return whole;
        }
        const pcz_vec3 origin = warp_point(set, part->warp, path.origin);
        path.direction =
            v3_sub(warp_point(set, part->warp, v3_add(path.origin, path.direction)), origin);
        path.origin = origin;
        path.from = last_leg(&part->way)->to;
        zone = set->warps[set->warps[part->warp].exit].zone;
    }
}

void bounce_objects(const model *m, const bounce *part,
                    void (*meet)(void *user, uint32_t node, double t), void *user) {
    for (uint32_t k = 0; k < part->way.leg_count; k++) {
        const leg *within = &part->way.legs[k];
        for (uint32_t i = 0; i < m->node_count; i++) {
            line cut = {part->path.origin, part->path.direction, within->from + m->margin,
                        within->to - m->margin};
            if (model_findable(&m->nodes[i], within->zone, 0) &&
                box_cuts_line(box_grown(m->nodes[i].box, -m->margin), &cut) &&
                (within->zone == OUTSIDE ||
                 model_zone_holds(m, within->zone, v3_step(cut.origin, cut.direction, cut.from),
                                  0))) {
                meet(user, i, cut.from);
            }
        }
    }
}

pcz_vec3 aim_at_warp(const warp_set *set, pcz_vec3 from, rng *random) {
    const model_warp *warp = &set->warps[rng_below(random, set->count)];
    const pcz_vec3 own = rng_in_box(random, box_round(v3(0, 0, 0), warp->half_size));
    return v3_unit(v3_sub(from_own(warp, own), from));
}
