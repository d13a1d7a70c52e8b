/* A world as flat arrays, with no index and no cache. Everything is named by its array position. */
#ifndef TESTS_ORACLE_MODEL_H
#define TESTS_ORACLE_MODEL_H

#include "geometry.h"

#include <pcz/portal.h>
#include <pcz/zone.h>

#define NONE UINT32_MAX

enum { MAX_ZONES = 96, MAX_PORTALS = 640, MAX_NODES = 4096, MAX_CELLS = 6 };
enum { OUTSIDE = 0 }; /* the zone that holds whatever no other does */

typedef struct zone_set {
    bool has[MAX_ZONES];
} zone_set;

typedef struct model_zone {
    bool alive;
    bool sky;
    bool nested;  /* it stands within a room, behind a box or sphere portal */
    bool carried; /* by `node`, rather than only measured from it */
    uint32_t node;
    uint32_t cell_count; /* its volume is the union of these boxes */
    pcz_box cells[MAX_CELLS];
    pcz_zone handle;

    /* Worked out by model_settle, and endless until then. */
    pcz_box bounds;
} model_zone;

/* Both sides of an opening. A polygon faces `zone`; a solid has `zone` outside it. */
typedef struct model_portal {
    bool alive;
    bool shut;
    bool reshaped;
    uint32_t flags; /* PCZ_PORTAL_ONE_WAY, PCZ_PORTAL_ANTI */
    pcz_channels blocks;
    uint32_t zone, target; /* `target` may be NONE */
    uint32_t lost_target;  /* what `target` was, before that zone was destroyed */
    uint32_t node;
    pcz_shape_kind kind;
    polygon corners;    /* in the node's coordinates */
    pcz_vec3 half_size; /* of a solid, which is centred on the node */
    pcz_box pane;       /* the part of a wall that is set aside for a polygon */
    pcz_portal handle;  /* the side in `zone` */

    /* Worked out by model_settle. */
    polygon outline;
    pcz_plane plane;
    pcz_transform solid;
    pcz_box bounds;
} model_portal;

typedef struct model_node {
    bool alive;
    bool is_object; /* otherwise a mount for portals and zones, with no bounds */
    uint32_t parent;
    pcz_vec3 position, scale;
    pcz_quat rotation;
    pcz_box bounds;
    uint32_t mask;
    uint32_t home;
    zone_set zones; /* its home and those that it visits */
    pcz_node handle;

    /* Worked out by model_settle. */
    pcz_transform transform;
    pcz_box box;
} model_node;

typedef struct model {
    pcz_box extent;         /* where things are, in the coordinates of `root` */
    uint32_t root;          /* the node that places the whole level, or NONE */
    double margin;          /* a distance too small to matter */
    const pcz_branch *tree; /* of a real level, in place of cells; label N is zone N + 1 */
    uint32_t zone_count, portal_count, node_count;
    model_zone zones[MAX_ZONES];
    model_portal portals[MAX_PORTALS];
    model_node nodes[MAX_NODES];
} model;

/* Large, so there is room for one at a time: this empties it, leaving only the outside. */
model *model_start(void);

uint32_t model_add_zone(model *m, uint32_t node);
uint32_t model_add_portal(model *m, uint32_t zone, uint32_t target, uint32_t node);
uint32_t model_add_node(model *m, uint32_t parent, pcz_vec3 position);

/* Works out where everything is. Call it after edits. */
void model_settle(model *m);

/* From a node's coordinates, or with NONE from the model's own. */
pcz_transform model_frame(const model *m, uint32_t node);
pcz_transform model_cell(const model *m, uint32_t zone, uint32_t cell);
pcz_box model_zone_bounds(const model *m, uint32_t zone);

bool model_zone_holds(const model *m, uint32_t zone, pcz_vec3 point, double margin);
bool model_solid_holds(const model_portal *portal, pcz_vec3 point, double margin);
uint32_t model_locate(const model *m, pcz_vec3 point);  /* by volumes alone */
uint32_t model_zone_at(const model *m, pcz_vec3 point); /* spheres, which have none, count too */
bool model_near_boundary(const model *m, pcz_vec3 point);

/* Whether a portal has a side in `zone`; if so, `beyond` is where that leads, or NONE. */
bool model_side(const model_portal *portal, uint32_t zone, uint32_t *beyond);
bool model_passes(const model_portal *portal, pcz_channels channels);
bool model_findable(const model_node *node, uint32_t zone, uint32_t mask);

/* The zones that a node's box reaches from its home. */
zone_set model_visits(const model *m, const model_node *node, double margin);

#endif
