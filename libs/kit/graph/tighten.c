/* Moving one point at a time between its neighbours would take n² rounds to straighten n doors, and
 * would stick where two frames share an edge. So each bend is moved between the bends on either
 * side, with the points between following it, and a move is kept only if it shortens the way. */
#include "kit/graph/tighten.h"

enum { MOST_ROUNDS = 64 };

/* Bends are looked for no farther off than this, which keeps a round linear. */
enum { MOST_SKIPPED = 32 };

static void try_between(stop *at, pcz_vec3 a, pcz_vec3 b) {
    at->trial = frame_best_point(&at->frame, a, b, &at->trial_bends);
}

/* The next stop one way that holds the string, and is not in the same place. */
static stop *next_bend(stop *at, stop *end, int step) {
    const double same = 1e-4 * at->frame.edges[0].length;
    stop *other = at + step;
    for (int skipped = 0;
         other != end && skipped < MOST_SKIPPED &&
         (!other->bends || vec_length2(vec_sub(other->point, at->point)) <= same * same);
         skipped++) {
        other += step;
    }
    return other;
}

static bool move_with_neighbours(stop *before, stop *at, stop *after) {
    try_between(at, before->point, after->point);
    for (stop *other = before + 1; other < after; other++) {
        if (other != at) {
            try_between(other, other < at ? before->point : at->trial,
                        other < at ? at->trial : after->point);
        }
    }
    before->trial = before->point;
    after->trial = after->point;
    double gain = 0;
    for (const stop *other = before; other < after; other++) {
        gain +=
            vec_distance(other->point, other[1].point) - vec_distance(other->trial, other[1].trial);
    }
    for (stop *other = before + 1; gain >= 0 && other < after; other++) {
        other->point = other->trial;
        other->bends = other->trial_bends;
    }
    return gain >= 0;
}

static void move_bend(stop *first, stop *at, stop *last) {
    stop *before = next_bend(at, first, -1);
    stop *after = next_bend(at, last, 1);
    const bool alone = after - before == 2;
    if (alone || !move_with_neighbours(before, at, after)) {
        at->point = frame_best_point(&at->frame, at[-1].point, at[1].point, &at->bends);
        at[-1].bends = at[1].bends = true;
        at->bends = at->bends || !alone;
    }
}

static double length_of(const stop *stops, uint32_t count) {
    double length = 0;
    for (uint32_t i = 1; i < count; i++) {
        length += vec_distance(stops[i - 1].point, stops[i].point);
    }
    return length;
}

double tighten(stop *stops, uint32_t count, double precision) {
    stop *last = &stops[count - 1];
    if (count == 3) {
        move_bend(stops, &stops[1], last);
    }
    double length = length_of(stops, count);
    for (int round = 0; count > 3 && round < MOST_ROUNDS; round++) {
        for (stop *at = last - 1; at > stops; at--) {
            if (at->bends) {
                move_bend(stops, at, last);
            }
        }
        const double before = length;
        length = length_of(stops, count);
        if (before - length <= precision * length) {
            break;
        }
    }
    return length;
}
