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

/* A half-edge round a face. */
typedef struct border {
    uint32_t edge, point; /* and the point that it leaves */
    uint32_t beyond;      /* the face on its other side, or NONE */
} border;

typedef struct clusterer {
    mesh_builder *builder;
    ARRAY(junction) junctions; /* one for each point */
    ARRAY(border) borders;     /* face by face */
    id_array order;            /* of faces */
    ARRAY(cluster_plan) plans;
} clusterer;

#define EACH_BORDER(job, face, side)                                                               \
    for (const border *(side) = (job)->borders.items + (face)->first_border,                       \
                      *side##_end = (side) + (face)->border_count;                                 \
         (side) < side##_end; (side)++)

static void list_borders(clusterer *job, uint32_t index) {
    const mesh_builder *builder = job->builder;
    draft_face *face = &builder->faces.items[index];
    border *out = job->borders.items + job->borders.count;
    uint32_t count = 0;
    for (uint32_t i = 0; i < face->count; i++) {
        const uint32_t first = 3 * builder->members.items[face->first + i];
        for (uint32_t edge = first; edge < first + 3; edge++) {
            const uint32_t beyond = face_beyond(builder, edge);
            out[count] = (border){edge, builder->corners.items[edge], beyond};
            count += beyond != index;
        }
    }
    face->first_border = job->borders.count;
    face->border_count = face->edge_count = count;
    job->borders.count += count;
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
        list_borders(job, i);
    }
    for (uint32_t i = 0; i < job->borders.count; i++) {
        junction *at = &job->junctions.items[job->borders.items[i].point];
        at->edges[at->count++ != 0] = job->borders.items[i].edge;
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
            EACH_BORDER(job, &job->builder->faces.items[job->order.items[at]], side) {
                enlist(job, side->beyond);
            }
        }
        if (job->order.count > first && !plan_piece(job, first, job->order.count - first)) {
            return false;
        }
    }
    return true;
}

/* Gives a point its place in the cluster that has this stamp, unless it has one or needs none. */
static void number_point(junction *at, uint32_t stamp, uint32_t *count) {
    const uint32_t is_new = (uint32_t)!at->is_straight & (at->cluster != stamp);
    at->cluster = stamp;
    at->place += (*count - at->place) * is_new;
    *count += is_new;
}

/* Returns how many the cluster has. */
static uint32_t number_points(clusterer *job, const cluster_plan *plan, uint32_t stamp) {
    uint32_t count = 0;
    for (uint32_t i = plan->first; i < plan->first + plan->face_count; i++) {
        EACH_BORDER(job, &job->builder->faces.items[job->order.items[i]], side) {
            number_point(&job->junctions.items[side->point], stamp, &count);
        }
    }
    return count;
}

static void measure_cluster(clusterer *job, uint32_t index) {
    cluster_plan *plan = &job->plans.items[index];
    for (uint32_t i = 0; i < plan->face_count; i++) {
        draft_face *face = &job->builder->faces.items[job->order.items[plan->first + i]];
        face->cluster = index;
        face->place = i;
    }
    const uint32_t count = number_points(job, plan, index + 1);
    plan->point_count = (count + POINT_GROUP - 1) / POINT_GROUP * POINT_GROUP;
}

static size_t size_of_cluster(const cluster_plan *plan) {
    return sizeof(float[3]) * plan->point_count + sizeof(blocker_face) * plan->face_count +
           sizeof(blocker_edge) * (plan->edge_count + plan->edge_count % 2);
}

static blocker_cluster write_cluster(clusterer *job, uint32_t index, void *memory) {
    const mesh_builder *builder = job->builder;
    const cluster_plan *plan = &job->plans.items[index];
    float *points = memory;
    blocker_face *faces = (blocker_face *)(points + (size_t)3 * plan->point_count);
    blocker_edge *edges = (blocker_edge *)(faces + plan->face_count);
    blocker_cluster made = {box_nothing(),     points,           faces, edges,
                            plan->point_count, plan->face_count, 0,     0};
    memset(points, 0, sizeof(float[3]) * plan->point_count);
    if (job->plans.count > 1) { /* a later cluster may have taken some of its points */
        number_points(job, plan, job->plans.count + index + 1);
    }
    for (uint32_t i = 0; i < plan->face_count; i++) {
        const draft_face *face = &builder->faces.items[job->order.items[plan->first + i]];
        faces[i] = face->made;
        faces[i].first_edge = (uint16_t)made.edge_count;
        faces[i].edge_count = (uint16_t)face->edge_count;
        made.bounds = box_union(made.bounds, face->bounds);
        made.reach = face->made.reach > made.reach ? face->made.reach : made.reach;
        EACH_BORDER(job, face, side) {
            const junction *at = &job->junctions.items[side->point];
            if (at->is_straight) {
                continue;
            }
            const pcz_vec3 point = builder->points.items[side->point];
            points[at->place] = (float)point.x;
            points[at->place + plan->point_count] = (float)point.y;
            points[at->place + 2 * plan->point_count] = (float)point.z;
            const uint32_t beyond = side->beyond;
            const bool is_here = beyond != NONE && builder->faces.items[beyond].cluster == index;
            edges[made.edge_count++] = (blocker_edge){
                (uint16_t)at->place,
                (uint16_t)junction_at(job, end_of_edge(job, side->edge))->place,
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
        array_reserve(allocator, &job.borders, (uint64_t)builder->corners.count + 1) &&
        array_reserve(allocator, &job.plans, 1) &&
        array_reserve(allocator, &job.order, builder->faces.count)) {
        find_junctions(&job);
        mesh = plan_clusters(&job) ? lay_out(&job) : NULL;
    }
    array_release(allocator, &job.junctions);
    array_release(allocator, &job.borders);
    array_release(allocator, &job.order);
    array_release(allocator, &job.plans);
    return mesh;
}
