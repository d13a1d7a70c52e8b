/* Follows a straight line from zone to zone, trying every portal at every step. */
#ifndef TESTS_ORACLE_ROUTE_H
#define TESTS_ORACLE_ROUTE_H

#include "model.h"

enum { MAX_LEGS = 64 };

/* The part of a line that lies in one zone. */
typedef struct leg {
    uint32_t zone;
    double from, to;
    uint32_t exit; /* the portal at `to`, or NONE */
} leg;

typedef struct route {
    uint32_t leg_count; /* at least one */
    leg legs[MAX_LEGS];
    bool grazed; /* it was given up at a portal's rim, where rounding could go either way */
    bool close;  /* it starts or ends next to a portal, with the same effect */
} route;

/* Ends at a portal that leads nowhere or stops `channels`, and for sight at an anti-portal. */
route follow_line(const model *m, uint32_t zone, line path, pcz_channels channels);

route follow_segment(const model *m, uint32_t zone, pcz_vec3 from, pcz_vec3 to,
                     pcz_channels channels);

/* By the plane tree alone, knowing nothing of portals. It ends where it meets solid. */
route follow_tree(const model *m, line path);

static inline const leg *last_leg(const route *way) {
    return &way->legs[way->leg_count - 1];
}

#endif
