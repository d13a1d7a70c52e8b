/* Triangles in the form that views draw: flat faces that know their neighbours, in clusters.
 *
 * A face is only a plane and the edges round its triangles, holes included, in no order. Wherever
 * those edges wind round a sight line, that line meets the front of one of the triangles. So a face
 * need not be convex or quite flat, and a blind window in it needs no edges at all. */
#ifndef PCZ_OCCLUSION_MESH_H
#define PCZ_OCCLUSION_MESH_H

#include "base/message.h"

#include <pcz/occlusion.h>

enum {
    CLUSTER_FACES = 1024,
    CLUSTER_EDGES = 6144, /* and so at most that many points */
    POINT_GROUP = 4,      /* a cluster's points are padded to a multiple of this */
    BEYOND_NOTHING = UINT16_MAX
};

/* Anticlockwise round its face, from the front. */
typedef struct blocker_edge {
    uint16_t from, to;
    uint16_t beyond; /* the cluster's face on its other side */
} blocker_edge;

typedef struct blocker_face {
    float normal[3];
    float back, front; /* its triangles lie between these distances along the normal... */
    float reach;       /* ...and no farther than this from the hull of its edges */
    uint16_t first_edge, edge_count;
    bool two_sided, has_recess;
} blocker_face;

typedef struct blocker_cluster {
    pcz_box bounds;
    const float *points; /* all the x, then all the y, then all the z */
    const blocker_face *faces;
    const blocker_edge *edges;
    uint32_t point_count, face_count, edge_count;
    float reach; /* the greatest of its faces' */
} blocker_cluster;

typedef struct blocker_mesh {
    pcz_box bounds;
    size_t size; /* of the one block that holds it all */
    uint32_t cluster_count;
    blocker_cluster clusters[];
} blocker_mesh;

/* Refuses a bad index, and a bad position that a triangle uses. */
pcz_status blocker_mesh_check(const pcz_blocker_desc *desc, pcz_error *error);

/* Takes what has passed that check. Null if memory ran out. */
blocker_mesh *blocker_mesh_create(const pcz_allocator *allocator, const pcz_blocker_desc *desc);

/* Null is ignored. */
void blocker_mesh_destroy(const pcz_allocator *allocator, blocker_mesh *mesh);

#endif
