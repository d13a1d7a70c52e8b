/* Finding the edges of faces, sharing the faces among clusters, and laying those out. */
#include "occlusion/builder.h"

/* The edges of faces that leave a point: the first two, and how many there are. */
typedef struct junction {
    uint32_t edges[2];
    uint32_t count;
    bool is_straight;        /* it only divides a straight edge between two faces */
    uint32_t cluster, place; /* one more than the last cluster to take it, and its place there */
} junction;

/* A run of `order`. */
typedef struct cluster_plan {
    uint32_t first, face_count, edge_count, point_count;
} cluster_plan;

typedef struct clusterer {
    mesh_builder *builder;
    ARRAY(junction) junctions; /* one for each point */
    id_array order;            /* of faces */
    ARRAY(cluster_plan) plans;
} clusterer;

/* Loops over the half-edges round a face. */
#define EACH_BORDER(builder, index, edge)                                                          \
    for (uint32_t edge##_at = 0, edge; ((edge) = next_border(builder, index, &edge##_at)) != NONE;)

static inline uint32_t next_border(const mesh_builder *builder, uint32_t index, uint32_t *at) {
    const draft_face *face = &builder->faces.items[index];
    while (*at < 3 * face->count) {
        const uint32_t edge = 3 * builder->members.items[face->first + *at / 3] + *at % 3;
        ++*at;
        if (face_beyond(builder, edge) != index) {
            return edge;
        }
    }
    return NONE;
}

static junction *junction_at(const clusterer *job, uint32_t edge) {
    return &job->junctions.items[job->builder->corners.items[edge]];
}

static bool is_straight(const mesh_builder *builder, const junction *at) {
    const uint32_t a = at->edges[0];
    const uint32_t b = at->edges[1];
    if (at->count != 2 || face_beyond(builder, a) != builder->face_of.items[b / 3] ||
        face_beyond(builder, b) != builder->face_of.items[a / 3]) {
        return false;
    }
    const pcz_vec3 one =
        vec_sub(corner_point(builder, half_edge_next(a)), corner_point(builder, a));
    const pcz_vec3 other =
        vec_sub(corner_point(builder, half_edge_next(b)), corner_point(builder, b));
    return vec_is_zero(vec_cross(one, other)) && vec_dot(one, other) < 0;
}

static void find_junctions(clusterer *job) {
    mesh_builder *builder = job->builder;
    for (uint32_t i = 0; i < builder->faces.count; i++) {
        EACH_BORDER(builder, i, edge) {
            junction *at = junction_at(job, edge);
            at->edges[at->count++ != 0] = edge;
            builder->faces.items[i].edge_count++;
        }
    }
    for (uint32_t i = 0; i < builder->points.count; i++) {
        junction *at = &job->junctions.items[i];
        at->is_straight = is_straight(builder, at);
        for (int k = 0; at->is_straight && k < 2; k++) {
            builder->faces.items[builder->face_of.items[at->edges[k] / 3]].edge_count--;
        }
    }
}

/* The half-edge that leaves the far end of a face's edge, past any straight junctions. */
static uint32_t end_of_edge(const clusterer *job, uint32_t edge) {
    const uint32_t *face_of = job->builder->face_of.items;
    for (const junction *at; (at = junction_at(job, half_edge_next(edge)))->is_straight;) {
        edge = at->edges[face_of[at->edges[1] / 3] == face_of[edge / 3]];
    }
    return half_edge_next(edge);
}

/* Puts the faces on one side of their middle first, and returns how many those are. */
static uint32_t halve(const mesh_builder *builder, uint32_t *faces, uint32_t count) {
    pcz_box centers = box_nothing();
    for (uint32_t i = 0; i < count; i++) {
        centers = box_with_point(centers, box_center(&builder->faces.items[faces[i]].bounds));
    }
    const pcz_vec3 size = box_half_size(&centers);
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    const double middle = vec_axis(box_center(&centers), axis);
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t face = faces[i];
        if (vec_axis(box_center(&builder->faces.items[face].bounds), axis) < middle) {
            faces[i] = faces[below];
            faces[below++] = face;
        }
    }
    const uint32_t least = count / 16 + 1; /* which bounds the depth */
    return below < least || count - below < least ? count / 2 : below;
}

/* Small pieces share a cluster with the ones before. */
static bool plan_piece(clusterer *job, uint32_t first, uint32_t count) {
    uint32_t edge_count = 0;
    for (uint32_t i = first; i < first + count; i++) {
        edge_count += job->builder->faces.items[job->order.items[i]].edge_count;
    }
    if (count > CLUSTER_FACES || edge_count > CLUSTER_EDGES) {
        const uint32_t half = halve(job->builder, job->order.items + first, count);
        return plan_piece(job, first, half) && plan_piece(job, first + half, count - half);
    }
    if (job->plans.count > 0) {
        cluster_plan *last = &job->plans.items[job->plans.count - 1];
        if (last->face_count + count <= CLUSTER_FACES / 8 &&
            last->edge_count + edge_count <= CLUSTER_EDGES / 8) {
            last->face_count += count;
            last->edge_count += edge_count;
            return true;
        }
    }
    return array_push(job->builder->allocator, &job->plans,
                      (cluster_plan){first, count, edge_count, 0});
}

static void enlist(clusterer *job, uint32_t index) {
    draft_face *face = index == NONE ? NULL : &job->builder->faces.items[index];
    if (face && face->cluster == NONE && face->edge_count > 0) {
        face->cluster = 0;
        array_put(&job->order, index);
    }
}

/* Keeps each connected piece together, as far as it fits. */
static bool plan_clusters(clusterer *job) {
    for (uint32_t seed = 0; seed < job->builder->faces.count; seed++) {
        const uint32_t first = job->order.count;
        enlist(job, seed);
        for (uint32_t at = first; at < job->order.count; at++) {
            EACH_BORDER(job->builder, job->order.items[at], edge) {
                enlist(job, face_beyond(job->builder, edge));
            }
        }
        if (job->order.count > first && !plan_piece(job, first, job->order.count - first)) {
            return false;
        }
    }
    return true;
}

/* Whether the point is new to the cluster that has this stamp. */
static bool number_point(junction *at, uint32_t stamp, uint32_t *count) {
    if (at->is_straight || at->cluster == stamp) {
        return false;
    }
    at->cluster = stamp;
    at->place = (*count)++;
    return true;
}

static void measure_cluster(clusterer *job, uint32_t index) {
    cluster_plan *plan = &job->plans.items[index];
    for (uint32_t i = 0; i < plan->face_count; i++) {
        const uint32_t face = job->order.items[plan->first + i];
        job->builder->faces.items[face].cluster = index;
        job->builder->faces.items[face].place = i;
        EACH_BORDER(job->builder, face, edge) {
            number_point(junction_at(job, edge), index + 1, &plan->point_count);
        }
    }
    plan->point_count = (plan->point_count + POINT_GROUP - 1) / POINT_GROUP * POINT_GROUP;
}

static size_t size_of_cluster(const cluster_plan *plan) {
    return sizeof(float[3]) * plan->point_count + sizeof(blocker_face) * plan->face_count +
           sizeof(blocker_edge) * (plan->edge_count + plan->edge_count % 2);
}

static void write_points(clusterer *job, uint32_t index, float *out) {
    const cluster_plan *plan = &job->plans.items[index];
    uint32_t count = 0;
    memset(out, 0, sizeof(float[3]) * plan->point_count);
    for (uint32_t i = 0; i < plan->face_count; i++) {
        EACH_BORDER(job->builder, job->order.items[plan->first + i], edge) {
            junction *at = junction_at(job, edge);
            if (number_point(at, job->plans.count + index + 1, &count)) {
                const pcz_vec3 point = corner_point(job->builder, edge);
                out[at->place] = (float)point.x;
                out[at->place + plan->point_count] = (float)point.y;
                out[at->place + 2 * plan->point_count] = (float)point.z;
            }
        }
    }
}

static blocker_cluster write_cluster(clusterer *job, uint32_t index, void *memory) {
    const mesh_builder *builder = job->builder;
    const cluster_plan *plan = &job->plans.items[index];
    float *points = memory;
    blocker_face *faces = (blocker_face *)(points + (size_t)3 * plan->point_count);
    blocker_edge *edges = (blocker_edge *)(faces + plan->face_count);
    blocker_cluster made = {box_nothing(),     points,           faces, edges,
                            plan->point_count, plan->face_count, 0,     0};
    write_points(job, index, points);
    for (uint32_t i = 0; i < plan->face_count; i++) {
        const uint32_t number = job->order.items[plan->first + i];
        const draft_face *face = &builder->faces.items[number];
        faces[i] = face->made;
        faces[i].first_edge = (uint16_t)made.edge_count;
        faces[i].edge_count = (uint16_t)face->edge_count;
        made.bounds = box_union(made.bounds, face->bounds);
        made.reach = face->made.reach > made.reach ? face->made.reach : made.reach;
        EACH_BORDER(builder, number, edge) {
            if (junction_at(job, edge)->is_straight) {
                continue;
            }
            const uint32_t beyond = face_beyond(builder, edge);
            const bool is_here = beyond != NONE && builder->faces.items[beyond].cluster == index;
            edges[made.edge_count++] = (blocker_edge){
                (uint16_t)junction_at(job, edge)->place,
                (uint16_t)junction_at(job, end_of_edge(job, edge))->place,
                (uint16_t)(is_here ? builder->faces.items[beyond].place : BEYOND_NOTHING)};
        }
    }
    return made;
}

static blocker_mesh *lay_out(clusterer *job) {
    size_t at = sizeof(blocker_mesh) + job->plans.count * sizeof(blocker_cluster);
    size_t size = at;
    for (uint32_t i = 0; i < job->plans.count; i++) {
        measure_cluster(job, i);
        size += size_of_cluster(&job->plans.items[i]);
    }
    blocker_mesh *mesh = memory_allocate(job->builder->allocator, size);
    if (!mesh) {
        return NULL;
    }
    *mesh = (blocker_mesh){job->builder->bounds, size, job->plans.count};
    for (uint32_t i = 0; i < job->plans.count; i++) {
        mesh->clusters[i] = write_cluster(job, i, (char *)mesh + at);
        at += size_of_cluster(&job->plans.items[i]);
    }
    return mesh;
}

blocker_mesh *builder_make_clusters(mesh_builder *builder) {
    const pcz_allocator *allocator = builder->allocator;
    clusterer job = {.builder = builder};
    blocker_mesh *mesh = NULL;
    if (array_fit_zeroed(allocator, &job.junctions, builder->points.count) &&
        array_reserve(allocator, &job.plans, 1) &&
        array_reserve(allocator, &job.order, builder->faces.count)) {
        find_junctions(&job);
        mesh = plan_clusters(&job) ? lay_out(&job) : NULL;
    }
    array_release(allocator, &job.junctions);
    array_release(allocator, &job.order);
    array_release(allocator, &job.plans);
    return mesh;
}
