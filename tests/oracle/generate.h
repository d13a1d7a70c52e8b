/* Seeded random levels: a block of box-shaped cells, some joined into concave rooms, with openings
 * in the walls between them and to the outside.
 */
#ifndef TESTS_ORACLE_GENERATE_H
#define TESTS_ORACLE_GENERATE_H

#include "sight.h"

/* The doubles are probabilities. */
typedef struct level_plan {
    const char *name;
    uint32_t cells[3];
    uint32_t objects_per_cell;
    uint32_t panes_per_wall; /* at most; zero means one */
    uint32_t corners;        /* at most; zero means rectangles only */
    bool on_grid;            /* every coordinate is a whole number, so that things touch exactly */
    bool ships;              /* box portals are unturned, and carry their zones */
    double joined;           /* that two cells are one room */
    double door, window;     /* that an inner or an outer wall has openings */
    double wide;             /* that an opening takes its whole pane */
    double one_way, shut, blocking, unlinked;
    double box, sphere, anti; /* that a cell holds one */
} level_plan;

/* Where a level is put. All zero means as it is. */
typedef struct placement {
    pcz_quat rotation;
    pcz_vec3 scale; /* if it is uneven, spheres are left out */
} placement;

enum {
    PLAN_DOORS,
    PLAN_CONCAVE,
    PLAN_DENSE,
    PLAN_MANY_CORNERS,
    PLAN_SOLIDS,
    PLAN_ANTI_PORTALS,
    PLAN_EVERYTHING,
    PLAN_ON_GRID,
    PLAN_COUNT
};

extern const level_plan level_plans[PLAN_COUNT];

/* With a placement, everything hangs from one root node. */
model *generate_level(const level_plan *plan, const placement *place, rng *random);

/* Draws a new outline within the portal's pane, facing the way that `normal` does. */
void generate_outline(model_portal *portal, pcz_vec3 normal, uint32_t corners, rng *random);
void generate_bounds(model_node *node, rng *random);
pcz_vec3 generate_point(const model *m, rng *random);
/* Anywhere, but often in or next to a doorway. */
lens generate_lens(const model *m, bool orthographic, rng *random);

#endif
