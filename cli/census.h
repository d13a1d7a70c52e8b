/* How much there is in a level. */
#ifndef PCZ_CLI_CENSUS_H
#define PCZ_CLI_CENSUS_H

#include "cli/session.h"

typedef struct census {
    uint32_t zones;   /* not counting a default zone with no object or portal */
    uint32_t portals; /* a pair is one */
    uint32_t shut_portals;
    uint32_t occluders, objects, lights;
    uint64_t triangles;         /* of objects */
    uint64_t surface_triangles; /* of zones' own, at full resolution */
} census;

/* Given each thing that is counted; any may be null. */
typedef struct census_visitor {
    void (*zone)(const session *open, pcz_zone zone, void *user);
    void (*portal)(const session *open, pcz_portal portal, void *user);
    void (*object)(const session *open, pcz_node node, void *user);
    void (*light)(const session *open, pcz_light light, void *user);
    void *user;
} census_visitor;

/* Returns an exit status. `visitor` may be null. */
int census_take(const session *open, const census_visitor *visitor, census *out);

#endif
