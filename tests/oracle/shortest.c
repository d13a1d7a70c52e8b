#include "shortest.h"

enum { STEPS = 12, MAX_SAMPLES = 1 << 17 };

/* A point of a portal, just gone through. */
typedef struct sample {
    pcz_vec3 point;
    double distance;
    uint32_t from, zone;
    bool done;
} sample;

struct survey {
    uint32_t count;
    sample samples[MAX_SAMPLES];
};

static void add_sample(survey *found, uint32_t from, uint32_t zone, pcz_vec3 point) {
    if (found->count < MAX_SAMPLES) {
        found->samples[found->count++] = (sample){point, HUGE_VAL, from, zone, false};
    }
}

/* Rings, each a smaller copy of the outline. */
static void cover(survey *found, const polygon *outline, uint32_t from, uint32_t zone) {
    const pcz_vec3 center = polygon_center(outline);
    add_sample(found, from, zone, center);
    for (uint32_t steps = STEPS; steps > 0; steps -= 4) {
        for (uint32_t i = 0; i < outline->count * steps; i++) {
            const pcz_vec3 rim = v3_mix(outline->corners[i / steps],
                                        outline->corners[(i / steps + 1) % outline->count],
                                        (double)(i % steps) / steps);
            add_sample(found, from, zone, v3_mix(center, rim, (double)steps / STEPS));
        }
    }
}

static sample *nearest_undone(survey *found) {
    sample *best = NULL;
    for (sample *at = found->samples; at < found->samples + found->count; at++) {
        best = !at->done && at->distance < (best ? best->distance : HUGE_VAL) ? at : best;
    }
    return best;
}

const survey *survey_from(const model *m, uint32_t zone, pcz_vec3 start, pcz_channels channels) {
    static survey found;
    found.count = 0;
    add_sample(&found, NONE, zone, start);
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
            if (next->from == here->zone) {
                next->distance =
                    fmin(next->distance, here->distance + v3_distance(here->point, next->point));
            }
        }
    }
    return &found;
}

double survey_length(const survey *found, uint32_t zone, pcz_vec3 end) {
    double least = HUGE_VAL;
    for (const sample *at = found->samples; at < found->samples + found->count; at++) {
        least = at->zone == zone ? fmin(least, at->distance + v3_distance(at->point, end)) : least;
    }
    return least;
}
