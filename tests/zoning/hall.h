/* Large halls as bare triangles, in metres, with y up. */
#ifndef PCZ_TESTS_ZONING_HALL_H
#define PCZ_TESTS_ZONING_HALL_H

#include <pcz/zoning.h>

enum { MOST_HALL_TRIANGLES = 2000 };

typedef struct hall_desc {
    pcz_vec3 size;    /* inside; it is longest along x */
    double wall;      /* how thick */
    double door;      /* the height of one in each end, or zero */
    double gate;      /* and of a great one in a side */
    double furniture; /* the height of what stands about in rows, or zero */
    uint32_t bays;    /* each with a pillar on either side */
} hall_desc;

/* Returns how many triangles it wrote. A metre is `metre` long in them. */
uint32_t hall_raise(hall_desc desc, double metre, pcz_triangle out[MOST_HALL_TRIANGLES]);

#endif
