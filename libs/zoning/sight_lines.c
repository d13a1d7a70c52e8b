#include "zoning/sight_lines.h"

#define LOWEST_EYE 0.8
#define HIGHEST_EYE 1.8

enum { LINES_PER_EYE = 4, BASE_EYES = 14000, TRIANGLES_PER_EYE = 16, MOST_EYES = 100000 };
enum { SMALLEST_NEIGHBOURHOOD = 512 };

typedef struct walker {
    const finder *f;
    pcz_vec3 from, step;
    slice *steps;   /* null to look only for a wall */
    int32_t last;   /* the cell or the branch that it was last in; at first, the root */
    uint32_t label; /* at first, MIXED */
    uint32_t room;  /* the last label that was not OUTDOORS */
    bool blocked, strayed;
} walker;

static void enter(walker *w, uint32_t index, double t) {
    const finder *f = w->f;
    const pcz_vec3 point = vec_along(w->from, w->step, t);
    const bool open =
        w->label == MIXED ||
        opening_holds(f, opening_between(f, tree_locate(f, w->last, point), index), point);
    w->blocked |= !open;
    const uint32_t label = f->cells[index].label;
    if (label != OUTDOORS && label != SOLID) {
        w->strayed |= w->label == OUTDOORS && label != w->room;
        w->room = label;
    }
    w->label = label;
    if (w->steps) {
        slice_add_id(w->steps, 2 * w->label + open);
    }
}

/* Nothing under it can add a step. */
static bool is_uneventful(const walker *w, int32_t child) {
    const uint32_t label = sole_label(w->f, child);
    return w->steps && label != MIXED && (label == SOLID || label == w->label);
}

static void walk(walker *w, int32_t child, double from, double to) {
    while (child >= 0 && !is_uneventful(w, child)) {
        const branch *fork = &w->f->branches.items[child];
        const pcz_plane *plane = &w->f->planes.items[fork->plane];
        const double start = plane_distance(plane, w->from), rate = vec_dot(plane->normal, w->step);
        const bool starts_behind = start + rate * from <= 0, ends_behind = start + rate * to <= 0;
        if (starts_behind != ends_behind) {
            const double crossing = clamp(-start / rate, from, to);
            walk(w, fork->children[starts_behind], from, crossing);
            from = crossing;
        }
        child = fork->children[ends_behind];
    }
    if (!is_uneventful(w, child)) {
        enter(w, (uint32_t)~child, from);
    }
    w->last = child;
}

bool sight_line_strays(const finder *f, pcz_vec3 from, pcz_vec3 to) {
    walker w = {f, from, vec_sub(to, from), .label = MIXED};
    walk(&w, 0, 0, 1);
    return w.strayed || w.label == OUTDOORS;
}

static uint32_t label_at(const finder *f, pcz_vec3 point) {
    return f->cells[tree_locate(f, 0, point)].label;
}

/* Just off a face of a triangle. Of two faces, one that is in the eye's zone is enough to have it
 * drawn; else it is that towards the eye. */
static pcz_vec3 point_off(const finder *f, uint32_t index, pcz_vec3 eye, uint64_t *random) {
    pcz_vec3 c[3];
    triangle_get(f, index, c);
    const pcz_vec3 point = triangle_point(c, random);
    const pcz_vec3 lift = vec_scale(vec_unit(triangle_normal(c[0], c[1], c[2])), 3 * f->tolerance);
    if (!triangle_has(f, index, PCZ_TRIANGLE_DOUBLE_SIDED)) {
        return vec_add(point, lift);
    }
    const double near = vec_dot(lift, vec_sub(eye, point)) < 0 ? -1 : 1;
    const pcz_vec3 far = vec_along(point, lift, -near);
    return label_at(f, far) == label_at(f, eye) ? far : vec_along(point, lift, near);
}

bool eye_draw(const finder *f, uint64_t *random, pcz_vec3 *out, uint32_t *place) {
    *place = sampler_draw(&f->floors, random);
    if (*place == NONE) {
        return false;
    }
    pcz_vec3 corners[3];
    triangle_get(f, f->triangle_tree.items[*place], corners);
    const pcz_vec3 foot = triangle_point(corners, random);
    const double height = LOWEST_EYE + (HIGHEST_EYE - LOWEST_EYE) * random_share(random);
    walker w = {f, foot, vec_scale(f->up, height), .label = MIXED};
    walk(&w, 0, lesser(10 * f->tolerance, 0.5), 1);
    *out = vec_add(foot, w.step);
    const cell *own = &f->cells[~w.last];
    return !w.blocked && own->label != SOLID && !own->is_void;
}

/* In a large level, few triangles are near enough to an eye to tell anything of its own room. So
 * they are drawn from ever smaller runs of the tree round it, and weighed to make up for that. */
static uint32_t draw_target(const finder *f, uint32_t near, uint64_t *random, double *weight) {
    const uint32_t count = f->triangle_tree.count;
    uint32_t firsts[16], sizes[16], levels = 0;
    for (uint32_t size = count; levels == 0 || size >= SMALLEST_NEIGHBOURHOOD; size /= 4) {
        const uint32_t first = near > size / 2 ? near - size / 2 : 0;
        firsts[levels] = first + size > count ? count - size : first;
        sizes[levels++] = size;
    }
    const uint32_t level = (uint32_t)(random_share(random) * levels);
    const uint32_t place = firsts[level] + (uint32_t)(random_share(random) * sizes[level]);
    double chance = 0;
    for (uint32_t i = 0; i < levels; i++) {
        chance += place - firsts[i] < sizes[i] ? 1.0 / sizes[i] / levels : 0;
    }
    *weight = 1 / chance;
    return f->triangle_tree.items[place];
}

static void trace_from_eyes(const finder *f, void *user, slice *part) {
    (void)user;
    for (uint32_t i = part->first; i < part->end; i++) {
        uint64_t random = scramble(i + 1);
        pcz_vec3 eye;
        uint32_t near = 0;
        bool stands = false;
        for (int tries = 0; tries < 4 && !stands; tries++) {
            stands = eye_draw(f, &random, &eye, &near);
        }
        for (int k = 0; stands && k < LINES_PER_EYE; k++) {
            sight_line line = {.first_step = part->ids.count};
            const pcz_vec3 end =
                point_off(f, draw_target(f, near, &random, &line.weight), eye, &random);
            if (label_at(f, end) != SOLID) {
                walk(&(walker){f, eye, vec_sub(end, eye), part, .label = MIXED}, 0, 0, 1);
                line.step_count = part->ids.count - line.first_step;
                slice_add_record(part, &line, line.step_count ? sizeof line : 0);
            }
        }
    }
}

static bool gather_lines(finder *f, void *user, const slice *part) {
    sight_lines *all = user;
    const uint32_t count = part->records.count / (uint32_t)sizeof(sight_line);
    if (!array_reserve(&f->allocator, &all->lines, count) ||
        !array_reserve(&f->allocator, &all->steps, part->ids.count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        sight_line line;
        memcpy(&line, part->records.items + i * sizeof line, sizeof line);
        line.first_step += all->steps.count;
        array_put(&all->lines, line);
    }
    for (uint32_t i = 0; i < part->ids.count; i++) {
        array_put(&all->steps, part->ids.items[i]);
    }
    return true;
}

pcz_status sight_lines_trace(finder *f, sight_lines *out) {
    const uint32_t count = f->desc->triangle_count;
    const uint32_t eyes =
        (count < BASE_EYES ? 1000 + count : BASE_EYES) + count / TRIANGLES_PER_EYE;
    tree_summarise(f);
    out->lines.count = out->steps.count = 0;
    return finder_share(f,
                        &(sliced_work){"tracing sight lines", eyes < MOST_EYES ? eyes : MOST_EYES,
                                       512, trace_from_eyes, gather_lines, out});
}

void sight_lines_release(const finder *f, sight_lines *all) {
    array_release(&f->allocator, &all->lines);
    array_release(&f->allocator, &all->steps);
}
