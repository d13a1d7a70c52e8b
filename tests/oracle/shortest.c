#include "shortest.h"

enum { STEPS = 8, MAX_SAMPLES = 1 << 17 };

/* A point of a portal, just gone through. */
typedef struct sample {
    pcz_vec3 point;
    double distance;
    const polygon *outline;
    const struct sample *before;
    uint32_t from, zone;
    bool done;
} sample;

struct route_survey {
    uint32_t count;
    sample samples[MAX_SAMPLES];
};

static void add_sample(route_survey *found, const polygon *outline, uint32_t from, uint32_t zone,
                       pcz_vec3 point) {
    if (found->count < MAX_SAMPLES) {
        found->samples[found->count++] =
            (sample){point, HUGE_VAL, outline, NULL, from, zone, false};
    }
}

/* Rings, each a smaller copy of the outline. */
static void cover(route_survey *found, const polygon *outline, uint32_t from, uint32_t zone) {
    const pcz_vec3 center = polygon_center(outline);
    add_sample(found, outline, from, zone, center);
    for (uint32_t steps = STEPS; steps > 0; steps -= 4) {
        for (uint32_t i = 0; i < outline->count * steps; i++) {
            const pcz_vec3 rim = v3_mix(outline->corners[i / steps],
                                        outline->corners[(i / steps + 1) % outline->count],
                                        (double)(i % steps) / steps);
            add_sample(found, outline, from, zone, v3_mix(center, rim, (double)steps / STEPS));
        }
    }
}

static sample *nearest_undone(route_survey *found) {
    sample *best = NULL;
    for (sample *at = found->samples; at < found->samples + found->count; at++) {
        best = !at->done && at->distance < (best ? best->distance : HUGE_VAL) ? at : best;
    }
    return best;
}

const route_survey *survey_from(const model *m, uint32_t zone, pcz_vec3 start,
                                pcz_channels channels) {
    static route_survey found;
    found.count = 0;
    add_sample(&found, NULL, NONE, zone, start);
    found.samples[0].distance = 0;
    for (uint32_t i = 0; i < m->portal_count; i++) {
        const model_portal *portal = &m->portals[i];
        const uint32_t sides[2] = {portal->zone, portal->target};
        for (uint32_t k = 0, beyond; k < 2 && portal->alive && model_passes(portal, channels);
             k++) {
            if (sides[k] != NONE && model_side(portal, sides[k], &beyond) && beyond != NONE) {
                cover(&found, &portal->outline, sides[k], beyond);
            }
        }
    }
    for (sample *here; (here = nearest_undone(&found)) != NULL;) {
        here->done = true;
        for (sample *next = found.samples; next < found.samples + found.count; next++) {
            if (next->from == here->zone &&
                here->distance + v3_distance(here->point, next->point) < next->distance) {
                next->distance = here->distance + v3_distance(here->point, next->point);
                next->before = here;
            }
        }
    }
    return &found;
}

static double detour(pcz_vec3 a, pcz_vec3 point, pcz_vec3 b) {
    return v3_distance(a, point) + v3_distance(point, b);
}

/* The samples are coarse, so each point of the way is then nudged towards its portal's corners. */
static double polished_length(const sample *last, pcz_vec3 end) {
    static sample way[MAX_PORTALS];
    uint32_t count = 1;
    way[0].point = end;
    for (; last && count < MAX_PORTALS; last = last->before) {
        way[count++] = *last;
    }
    for (uint32_t round = 0; round < 200; round++) {
        for (sample *at = way + 1; at < way + count - 1; at++) {
            for (uint32_t i = 0; i < at->outline->count; i++) {
                const pcz_vec3 nudged =
                    v3_mix(at->point, at->outline->corners[i], 0.1 / (1 + round % 10));
                if (detour(at[-1].point, nudged, at[1].point) <
                    detour(at[-1].point, at->point, at[1].point)) {
                    at->point = nudged;
                }
            }
        }
    }
    double length = 0;
    for (uint32_t i = 1; i < count; i++) {
        length += v3_distance(way[i - 1].point, way[i].point);
    }
    return length;
}

double survey_length(const route_survey *found, uint32_t zone, pcz_vec3 end) {
    const sample *best = NULL;
    double least = HUGE_VAL;
    for (const sample *at = found->samples; at < found->samples + found->count; at++) {
        if (at->zone == zone && at->distance + v3_distance(at->point, end) < least) {
            least = at->distance + v3_distance(at->point, end);
            best = at;
        }
    }
    return best ? polished_length(best, end) : HUGE_VAL;
}
