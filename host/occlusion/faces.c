/* Joining triangles into faces, and filling the recesses in those. */
#include "occlusion/builder.h"
#include "world/world.h"

enum {
    FACE_TRIANGLES = 1024,
    LEAST_ROUND_A_RECESS = 6, /* triangles */
    RECESS_TRIANGLES = 64
};

_Static_assert(3 * FACE_TRIANGLES <= CLUSTER_EDGES, "any face must fit a cluster");

/* How far from flat a face may be, as a share of the mesh's coordinates: a few roundings. */
#define FLATNESS 5e-7
/* How deep a recess may be, as a share of the size of its face. */
#define RECESS_DEPTH 0.05

static inline pcz_vec3 area_of(const mesh_builder *builder, uint32_t triangle) {
    return triangle_normal(corner_point(builder, 3 * triangle),
                           corner_point(builder, 3 * triangle + 1),
                           corner_point(builder, 3 * triangle + 2));
}

static double height_of(const draft_face *face, pcz_vec3 point) {
    return vec_dot(vec_of_floats(face->made.normal), point);
}

/* Of the points of a face: their box, and their least and greatest heights. */
typedef struct extent {
    pcz_box bounds;
    double back, front;
} extent;

static inline extent extent_with(extent known, pcz_vec3 point, double height) {
    return (extent){box_with_point(known.bounds, point), lesser(known.back, height),
                    greater(known.front, height)};
}

static inline extent extent_with_triangle(extent known, const mesh_builder *builder,
                                          const draft_face *face, uint32_t triangle) {
    for (uint32_t k = 0; k < 3; k++) {
        const pcz_vec3 point = corner_point(builder, 3 * triangle + k);
        known = extent_with(known, point, height_of(face, point));
    }
    return known;
}

static inline void set_extent(draft_face *face, extent whole) {
    face->bounds = whole.bounds;
    face->made.back = float_at_most(whole.back);
    face->made.front = -float_at_most(-whole.front);
}

static void grow_face(mesh_builder *builder, uint32_t seed, pcz_vec3 normal, double tolerance) {
    const uint32_t index = builder->faces.count++;
    draft_face face = {.made = {.normal = {(float)normal.x, (float)normal.y, (float)normal.z},
                                .two_sided = seed >= builder->first_two_sided},
                       .first = builder->members.count,
                       .count = 1,
                       .cluster = NONE};
    const double level = height_of(&face, corner_point(builder, 3 * seed));
    extent whole =
        extent_with_triangle((extent){box_nothing(), level, level}, builder, &face, seed);
    uint32_t *members = builder->members.items + face.first, *face_of = builder->face_of.items;
    face_of[seed] = index;
    members[0] = seed;
    for (uint32_t i = 0; i < face.count; i++) {
        const uint32_t *twins = &builder->twins.items[3 * (size_t)members[i]];
        for (uint32_t k = 0; k < 3 && face.count < FACE_TRIANGLES; k++) {
            const uint32_t other = twins[k] / 3;
            if (twins[k] == NONE || face_of[other] != NONE ||
                (other >= builder->first_two_sided) != face.made.two_sided) {
                continue;
            }
            const pcz_vec3 tip = corner_point(builder, half_edge_previous(twins[k]));
            const double height = height_of(&face, tip);
            if (fabs(height - level) <= tolerance &&
                vec_dot(area_of(builder, other), normal) >= 0) {
                whole = extent_with(whole, tip, height);
                face_of[other] = index;
                members[face.count++] = other;
            }
        }
    }
    set_extent(&face, whole);
    face.made.reach = face.made.front - face.made.back;
    builder->members.count += face.count;
    builder->faces.items[index] = face;
}

/* A piece of the mesh whose only border is a hole in a face: a blind window, a sunken panel. */
typedef struct recess {
    uint32_t face;
    double most_depth, tolerance;
    uint32_t triangles[RECESS_TRIANGLES];
    uint32_t rim[3 * RECESS_TRIANGLES]; /* half-edges */
    uint32_t count, rim_count;
} recess;

static bool recess_has(const recess *found, uint32_t triangle) {
    for (uint32_t i = 0; i < found->count; i++) {
        if (found->triangles[i] == triangle) {
            return true;
        }
    }
    return false;
}

/* The scratch array marks each triangle with the last face that tried it, so none tries twice. */
static bool recess_add(mesh_builder *builder, recess *found, uint32_t triangle) {
    const draft_face *face = &builder->faces.items[found->face];
    if (builder->scratch.items[triangle] == found->face) {
        return recess_has(found, triangle);
    }
    builder->scratch.items[triangle] = found->face;
    for (uint32_t k = 0; k < 3; k++) {
        const double depth =
            face->made.front - height_of(face, corner_point(builder, 3 * triangle + k));
        if (depth < -found->tolerance || depth > found->most_depth) {
            return false;
        }
    }
    if (found->count == RECESS_TRIANGLES ||
        (triangle >= builder->first_two_sided) != face->made.two_sided) {
        return false;
    }
    found->triangles[found->count++] = triangle;
    return true;
}

static bool recess_find(mesh_builder *builder, recess *found, uint32_t first) {
    found->count = found->rim_count = 0;
    if (builder->scratch.items[first] == found->face || !recess_add(builder, found, first)) {
        return false;
    }
    double area = 0;
    for (uint32_t at = 0; at < 3 * found->count; at++) {
        const uint32_t edge = 3 * found->triangles[at / 3] + at % 3;
        const uint32_t twin = builder->twins.items[edge];
        if (face_beyond(builder, edge) == found->face) {
            found->rim[found->rim_count++] = edge;
        } else if (twin == NONE || !recess_add(builder, found, twin / 3)) {
            return false;
        }
        area += height_of(&builder->faces.items[found->face], area_of(builder, edge / 3));
    }
    return area > 0; /* or it is the back of a thin slab */
}

static double recess_reach(const mesh_builder *builder, const recess *found) {
    double reach2 = 0;
    for (uint32_t at = 0; at < 3 * found->count; at++) {
        const pcz_vec3 point = corner_point(builder, 3 * found->triangles[at / 3] + at % 3);
        double nearest2 = INFINITY;
        for (uint32_t i = 0; i < found->rim_count; i++) {
            nearest2 =
                lesser(nearest2, vec_length2(vec_sub(point, corner_point(builder, found->rim[i]))));
        }
        reach2 = greater(reach2, nearest2);
    }
    return sqrt(reach2);
}

static void recess_fill(mesh_builder *builder, const recess *found) {
    draft_face *face = &builder->faces.items[found->face];
    const double reach = recess_reach(builder, found);
    if (reach > found->most_depth) {
        return;
    }
    face->made.has_recess = true;
    face->made.reach = (float)greater(face->made.reach, reach * (1 + 1e-6));
    extent whole = {face->bounds, face->made.back, face->made.front};
    for (uint32_t i = 0; i < found->count; i++) {
        uint32_t *owner = &builder->face_of.items[found->triangles[i]];
        if (*owner != NONE) {
            builder->faces.items[*owner].count = 0;
        }
        *owner = found->face;
        whole = extent_with_triangle(whole, builder, face, found->triangles[i]);
    }
    set_extent(face, whole);
}

static void fill_recesses(mesh_builder *builder, uint32_t index, double tolerance) {
    const draft_face *face = &builder->faces.items[index];
    const uint32_t *members = builder->members.items + face->first;
    double area = 0;
    for (uint32_t i = 0; i < face->count; i++) {
        area += height_of(face, area_of(builder, members[i])) / 2;
    }
    recess found;
    found.face = index;
    found.most_depth = RECESS_DEPTH * sqrt(greater(area, 0));
    found.tolerance = tolerance;
    for (uint32_t at = 0; at < 3 * face->count; at++) {
        const uint32_t edge = 3 * members[at / 3] + at % 3;
        const uint32_t beyond = face_beyond(builder, edge);
        if (beyond != NONE && beyond != index &&
            recess_find(builder, &found, builder->twins.items[edge] / 3)) {
            recess_fill(builder, &found);
        }
    }
}

bool builder_find_faces(mesh_builder *builder) {
    const uint32_t count = builder->corners.count / 3;
    if (!fill_with_none(builder, &builder->face_of, count) ||
        !fill_with_none(builder, &builder->scratch, count) ||
        !array_reserve(builder->allocator, &builder->members, count)) {
        return false;
    }
    const double tolerance =
        FLATNESS * greater(vec_magnitude(builder->bounds.min), vec_magnitude(builder->bounds.max));
    for (uint32_t seed = 0; seed < count; seed++) {
        const pcz_vec3 normal =
            builder->face_of.items[seed] == NONE ? vec_unit(area_of(builder, seed)) : vec_splat(0);
        if (vec_is_zero(normal)) {
            continue;
        }
        if (!array_reserve(builder->allocator, &builder->faces, 1)) {
            return false;
        }
        grow_face(builder, seed, normal, tolerance);
    }
    for (uint32_t i = 0; i < builder->faces.count; i++) {
        if (builder->faces.items[i].count >= LEAST_ROUND_A_RECESS) {
            fill_recesses(builder, i, tolerance);
        }
    }
    return true;
}
