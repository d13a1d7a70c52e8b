/* Lines from likely eyes to random triangles, which tell how much each boundary hides. */
#ifndef PCZ_ZONING_SIGHT_LINES_H
#define PCZ_ZONING_SIGHT_LINES_H

#include "zoning/finder.h"

/* Each of its steps is twice the label of a zone that it enters, plus one if by an opening. */
typedef struct sight_line {
    uint32_t first_step, step_count;
    double weight; /* how many triangles it stands for */
} sight_line;

typedef struct sight_lines {
    ARRAY(sight_line) lines;
    id_array steps;
} sight_lines;

/* They are the same lines each time, whatever the labels. */
pcz_status sight_lines_trace(finder *f, sight_lines *out);
void sight_lines_release(const finder *f, sight_lines *all);

/* Whether a line goes from a kept zone through the outdoors into another, or ends out there. */
bool sight_line_strays(const finder *f, pcz_vec3 from, pcz_vec3 to);

/* A point at head height above a floor, if this seed gives one. `place` is that of the floor in the
 * triangles' tree. */
bool eye_draw(const finder *f, uint64_t *random, pcz_vec3 *out, uint32_t *place);

#endif
