/* The steps from triangles to a blocker_mesh. A half-edge is a triangle's number times three, plus
 * the corner that it leaves. Each step returns false or null if memory ran out. */
#ifndef PCZ_OCCLUSION_BUILDER_H
#define PCZ_OCCLUSION_BUILDER_H

#include "base/array.h"
#include "base/table.h"
#include "geom/vector.h"
#include "occlusion/mesh.h"

typedef struct draft_face {
    blocker_face made; /* but for its edges */
    pcz_box bounds;
    uint32_t first, count; /* its triangles among the members; none if another face took them */
    uint32_t first_border, border_count; /* the half-edges round it */
    uint32_t edge_count;                 /* once those in a straight line are joined */
    uint32_t cluster, place;
} draft_face;

typedef struct mesh_builder {
    const pcz_allocator *allocator;
    ARRAY(pcz_vec3) points; /* welded */
    id_array corners;       /* for each half-edge, its first point */
    id_array twins;         /* for each, the one that runs the other way, or NONE */
    uint32_t first_two_sided;
    pcz_box bounds;

    ARRAY(draft_face) faces;
    id_array face_of; /* for each triangle; NONE if it has no area and is in none */
    id_array members; /* triangles, face by face */
    id_array scratch;
} mesh_builder;

static inline uint32_t half_edge_next(uint32_t edge) {
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

static inline uint32_t half_edge_previous(uint32_t edge) {
    return edge % 3 == 0 ? edge + 2 : edge - 1;
}

static inline pcz_vec3 corner_point(const mesh_builder *builder, uint32_t edge) {
    return builder->points.items[builder->corners.items[edge]];
}

/* NONE if the edge is open. */
static inline uint32_t face_beyond(const mesh_builder *builder, uint32_t edge) {
    const uint32_t twin = builder->twins.items[edge];
    return twin == NONE ? NONE : builder->face_of.items[twin / 3];
}

/* Makes an array `count` long, and all NONE. */
static inline bool fill_with_none(const mesh_builder *builder, id_array *array, uint32_t count) {
    array->count = 0;
    if (!array_reserve(builder->allocator, array, (uint64_t)count + 1)) {
        return false;
    }
    memset(array->items, 0xFF, count * sizeof *array->items);
    array->count = count;
    return true;
}

bool builder_find_faces(mesh_builder *builder);
blocker_mesh *builder_make_clusters(mesh_builder *builder);

#endif
