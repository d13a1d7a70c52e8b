/* Clipping a cluster's faces. A face's edges are in no order, and need none: joining any point
 * where they leave a plane to any where they come back gives the same winding. */
#include "occlusion/brush.h"

/* In pixels round the screen. Within it floats are exact enough, and nothing need be clipped. */
#define GUARD_BAND 4096.0

/* As shares of a cluster's coordinates. A wall in the very plane of a mirror is not drawn. */
#define PLANE_MARGIN 2e-6
#define LEAST_DEPTH 1e-7

enum { GUARD_PLANES = 5 };

typedef struct clipper {
    brush *tool;
    pcz_plane planes[MOST_CLIP_PLANES + GUARD_PLANES];
    uint32_t plane_count, point_count, edge_count;
    uint32_t real_planes, exit_planes; /* a bit each; sight lines go out through the second */
} clipper;

static void offer_plane(clipper *job, pcz_plane plane) {
    const stroke *drawn = job->tool->stroke;
    const pcz_plane own = affine_plane_back(&drawn->to_camera, plane);
    if (plane_box_back(&own, &drawn->cluster->bounds) < 0) {
        job->planes[job->plane_count++] = plane;
    }
}

static void choose_planes(clipper *job, const clip_planes *clip) {
    const stroke *drawn = job->tool->stroke;
    const depth_buffer *buffer = job->tool->buffer;
    const pcz_box *bounds = &drawn->cluster->bounds;
    const double size = greater(vec_magnitude(bounds->min), vec_magnitude(bounds->max));
    const double margin = drawn->cluster->reach + drawn->error + PLANE_MARGIN * size;
    for (uint32_t i = 0; i < clip->count; i++) {
        pcz_plane plane = clip->planes[i];
        plane.offset -= margin * vec_length(affine_transposed(&drawn->to_camera, plane.normal));
        const uint32_t place = job->plane_count;
        offer_plane(job, plane);
        const bool is_exit = buffer->parallel ? plane.normal.z < 0 : plane.offset > 0;
        job->exit_planes |= (uint32_t)(is_exit && job->plane_count > place) << place;
    }
    job->real_planes = (1u << job->plane_count) - 1;
    const pcz_plane ahead = {{0, 0, 1}, 0};
    const pcz_plane w = buffer->parallel ? (pcz_plane){{0, 0, 0}, 1} : ahead;
    if (!buffer->parallel) {
        const double scale = vec_length(affine_transposed(&drawn->to_camera, ahead.normal));
        offer_plane(job, (pcz_plane){ahead.normal, -greater(LEAST_DEPTH * size * scale, 1e-12)});
    }
    offer_plane(job, plane_mix((pcz_plane){{1, 0, 0}, 0}, w, GUARD_BAND));
    offer_plane(job, plane_mix((pcz_plane){{0, 1, 0}, 0}, w, GUARD_BAND));
    offer_plane(job, plane_mix((pcz_plane){{-1, 0, 0}, 0}, w, buffer->width + GUARD_BAND));
    offer_plane(job, plane_mix((pcz_plane){{0, -1, 0}, 0}, w, buffer->height + GUARD_BAND));
}

/* It is taken to be inside the planes before `first_plane`. */
static uint16_t add_point(clipper *job, pcz_vec3 point, uint32_t first_plane) {
    brush *tool = job->tool;
    uint32_t outside = 0;
    for (uint32_t i = first_plane; i < job->plane_count; i++) {
        outside |= (uint32_t)(plane_distance(&job->planes[i], point) < 0) << i;
    }
    tool->camera_points[job->point_count] = point;
    tool->outside[job->point_count] = outside;
    if (!outside) {
        const double scale = tool->buffer->parallel ? 1 : 1 / point.z;
        const float nearness = (float)(tool->buffer->parallel ? -point.z : scale);
        tool->points[job->point_count] =
            (screen_point){(float)(point.x * scale), (float)(point.y * scale), nearness, 0};
    }
    return (uint16_t)job->point_count++;
}

/* Always from the end that is kept, so that both faces of an edge get the same point. */
static uint16_t cut_edge(clipper *job, uint16_t kept, uint16_t lost, uint32_t plane) {
    const pcz_vec3 from = job->tool->camera_points[kept];
    const pcz_vec3 to = job->tool->camera_points[lost];
    const double above = greater(plane_distance(&job->planes[plane], from), 0);
    const double below = plane_distance(&job->planes[plane], to);
    return add_point(job, vec_lerp(from, to, above / (above - below)), plane + 1);
}

/* Clips `count` edges at the end of the list, in place. False if there may be no room. */
static bool clip_edges(clipper *job, uint32_t plane, uint32_t *count) {
    brush *tool = job->tool;
    blocker_edge *edges = tool->cut_edges + job->edge_count;
    uint32_t kept = 0;
    uint32_t cut_counts[2] = {0};
    for (uint32_t i = 0; i < *count; i++) {
        blocker_edge edge = edges[i];
        const bool from_lost = tool->outside[edge.from] >> plane & 1;
        const bool to_lost = tool->outside[edge.to] >> plane & 1;
        if (from_lost != to_lost) {
            if (job->point_count == tool->stroke->cluster->point_count + SPARE_POINTS) {
                return false;
            }
            uint16_t *lost = from_lost ? &edge.from : &edge.to;
            *lost = cut_edge(job, from_lost ? edge.to : edge.from, *lost, plane);
            tool->cuts[from_lost][cut_counts[from_lost]++] = *lost;
        }
        edges[kept] = edge;
        kept += !(from_lost && to_lost);
    }
    if (job->edge_count + kept + cut_counts[0] > SPARE_EDGES) {
        return false;
    }
    for (uint32_t i = 0; i < cut_counts[0]; i++) {
        edges[kept++] = (blocker_edge){tool->cuts[0][i], tool->cuts[1][i], BEYOND_CUT};
    }
    *count = kept;
    return true;
}

/* False if nothing is left of it. */
static bool clip_face(clipper *job, uint32_t index) {
    brush *tool = job->tool;
    seen_face *face = &tool->faces[index];
    uint32_t any = 0;
    uint32_t all = UINT32_MAX;
    double depth = -FAR_AWAY;
    for (uint32_t i = 0; i < face->edge_count; i++) {
        any |= tool->outside[face->edges[i].from];
        all &= tool->outside[face->edges[i].from];
        depth = greater(depth, tool->camera_points[face->edges[i].from].z);
    }
    if (all || !any || job->edge_count + face->edge_count > SPARE_EDGES) {
        return !any;
    }
    /* A sight line may cross the face where it is kept, and meet a recess where it is cut away. */
    if (tool->stroke->cluster->faces[index].has_recess &&
        (any & (tool->facing[index] > 0 ? job->exit_planes : job->real_planes))) {
        return false;
    }
    face->farthest = (float)(tool->buffer->parallel ? -depth : 1 / greater(depth, 1e-12));
    face->edges = memcpy(tool->cut_edges + job->edge_count, face->edges,
                         face->edge_count * sizeof *face->edges);
    for (uint32_t plane = 0; plane < job->plane_count; plane++) {
        if (!clip_edges(job, plane, &face->edge_count)) {
            return false;
        }
    }
    job->edge_count += face->edge_count;
    return face->edge_count > 0;
}

void brush_clip(brush *tool, const clip_planes *clip) {
    const stroke *drawn = tool->stroke;
    const blocker_cluster *cluster = drawn->cluster;
    clipper job;
    job.tool = tool;
    job.plane_count = job.point_count = job.edge_count = job.exit_planes = 0;
    choose_planes(&job, clip);
    if (job.plane_count == 0) {
        tool->kernels->project(cluster, &drawn->to_camera, tool->buffer->parallel, tool->points);
        return;
    }
    const size_t count = cluster->point_count;
    for (size_t i = 0; i < count; i++) {
        const pcz_vec3 point = {cluster->points[i], cluster->points[count + i],
                                cluster->points[2 * count + i]};
        add_point(&job, affine_point(&drawn->to_camera, point), 0);
    }
    for (uint32_t i = 0; i < cluster->face_count; i++) {
        if (tool->facing[i] && !clip_face(&job, i)) {
            tool->facing[i] = 0;
        }
    }
}
