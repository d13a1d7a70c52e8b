/* Checking a caller's triangles, welding them and pairing their edges. */
#include "occlusion/builder.h"

/* The search for a twin gives up at a point with more edges than this, so that it stays linear. */
enum { MOST_TRIES = 256 };

static void read_position(const pcz_blocker_desc *desc, uint32_t vertex, float out[3]) {
    const size_t stride = desc->stride ? desc->stride : 3 * sizeof(float);
    memcpy(out, (const char *)desc->positions + vertex * stride, 3 * sizeof(float));
}

pcz_status blocker_mesh_check(const pcz_blocker_desc *desc, pcz_error *error) {
    for (uint32_t i = 0; i < 3 * desc->triangle_count; i++) {
        const uint32_t vertex = desc->indices[i];
        if (vertex >= desc->vertex_count) {
            return FAIL(error, PCZ_ERROR_ARGUMENT,
                        "triangle %u of the blocker has the index %u, but there are %u vertices",
                        i / 3, vertex, desc->vertex_count);
        }
        float position[3];
        read_position(desc, vertex, position);
        if (!vec_is_valid(vec_of_floats(position))) {
            return FAIL(error, PCZ_ERROR_ARGUMENT, "vertex %u of the blocker " NOT_A_COORDINATE,
                        vertex);
        }
    }
    return PCZ_OK;
}

static uint32_t hash_position(const float position[3]) {
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++) {
        const float value = position[axis] + 0.0f; /* so that both zeros are one */
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        hash = (hash ^ hash >> 29 ^ bits) * UINT64_C(0x9E3779B97F4A7C15);
    }
    return (uint32_t)(hash >> 32);
}

/* `cells` is a hash table of points, with a power of two for its size. */
static uint32_t weld_vertex(mesh_builder *builder, const id_array *cells, const float position[3]) {
    const pcz_vec3 point = vec_of_floats(position);
    for (uint32_t at = hash_position(position);; at++) {
        uint32_t *cell = &cells->items[at & (cells->count - 1)];
        if (*cell == NONE) {
            *cell = builder->points.count;
            array_put(&builder->points, point);
            builder->bounds = box_with_point(builder->bounds, point);
        }
        if (vec_equal(builder->points.items[*cell], point)) {
            return *cell;
        }
    }
}

/* Leaves out the triangles that then have a corner twice. */
static bool weld(mesh_builder *builder, const pcz_blocker_desc *desc) {
    const uint32_t corner_count = 3 * desc->triangle_count;
    const uint32_t most = desc->vertex_count < corner_count ? desc->vertex_count : corner_count;
    id_array *cells = &builder->scratch;
    id_array *welded = &builder->twins; /* for each of the caller's vertices */
    uint32_t size = 4;
    while (size < 2 * most) {
        size *= 2;
    }
    if (!fill_with_none(builder, cells, size) ||
        !fill_with_none(builder, welded, desc->vertex_count) ||
        !array_reserve(builder->allocator, &builder->points, most) ||
        !array_reserve(builder->allocator, &builder->corners, corner_count)) {
        return false;
    }
    for (uint32_t i = 0; i < desc->triangle_count; i++) {
        uint32_t *corners = builder->corners.items + builder->corners.count;
        for (uint32_t k = 0; k < 3; k++) {
            const uint32_t vertex = desc->indices[3 * i + k];
            if (welded->items[vertex] == NONE) {
                float position[3];
                read_position(desc, vertex, position);
                welded->items[vertex] = weld_vertex(builder, cells, position);
            }
            corners[k] = welded->items[vertex];
        }
        if (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0]) {
            builder->corners.count += 3;
            builder->first_two_sided += i < desc->triangle_count - desc->two_sided_count;
        }
    }
    return true;
}

/* Each point has a list of the edges that leave it and still wait for a twin. */
static bool pair_edges(mesh_builder *builder) {
    const uint32_t count = builder->corners.count;
    if (!fill_with_none(builder, &builder->twins, count) ||
        !fill_with_none(builder, &builder->scratch, builder->points.count + count)) {
        return false;
    }
    const uint32_t *corners = builder->corners.items;
    uint32_t *waiting = builder->scratch.items;
    uint32_t *next = waiting + builder->points.count;
    for (uint32_t edge = 0; edge < count; edge++) {
        const uint32_t from = corners[edge];
        uint32_t *link = &waiting[corners[half_edge_next(edge)]];
        uint32_t tries = 0;
        while (*link != NONE && corners[half_edge_next(*link)] != from && ++tries < MOST_TRIES) {
            link = &next[*link];
        }
        if (*link == NONE || tries == MOST_TRIES) {
            next[edge] = waiting[from];
            waiting[from] = edge;
        } else {
            builder->twins.items[edge] = *link;
            builder->twins.items[*link] = edge;
            *link = next[*link];
        }
    }
    return true;
}

blocker_mesh *blocker_mesh_create(const pcz_allocator *allocator, const pcz_blocker_desc *desc) {
    mesh_builder builder = {.allocator = allocator, .bounds = box_nothing()};
    blocker_mesh *mesh =
        weld(&builder, desc) && pair_edges(&builder) && builder_find_faces(&builder)
            ? builder_make_clusters(&builder)
            : NULL;
    array_release(allocator, &builder.points);
    array_release(allocator, &builder.corners);
    array_release(allocator, &builder.twins);
    array_release(allocator, &builder.faces);
    array_release(allocator, &builder.face_of);
    array_release(allocator, &builder.members);
    array_release(allocator, &builder.scratch);
    return mesh;
}

void blocker_mesh_destroy(const pcz_allocator *allocator, blocker_mesh *mesh) {
    memory_release(allocator, mesh, mesh ? mesh->size : 0);
}
