/* Which of a room's meshes are seen from outside it. Short rays are sent out from points all over
 * each mesh near the room's edge. One that finds room enough to stand in, outdoors or in another
 * room, shows that the mesh is seen from there. A shell stops them all, and so its house pays
 * nothing. */
#include "io/rooms/survey.h"

enum { POINTS_ON_WALL = 192, POINTS_ON_PROP = 12 };

#define WALL_SIZE 0.4     /* of its room's diagonal, from which a mesh is tried wherever it is */
#define EDGE_DEPTH 0.05   /* of its room's least half size, within which a smaller one is tried */
#define LEAST_COSINE 0.25 /* of a ray to the normal: slanting ones find their way out of alleys */
#define GOLDEN_ANGLE 2.39996323

enum { SEEN_FROM_BELOW = 1 << 30 }; /* beside the node flags that a ray can earn */

enum { RAYS_AT_POINT = 4, MOST_STOPPERS = 16 };

/* A triangle that has stopped a ray, and so is likely to stop the next. */
typedef struct stopper {
    pcz_vec3 corner, normal;
    pcz_vec3 shares[2]; /* these measure a point's way along the two edges from that corner */
    double least_t;
    uint32_t node;
} stopper;

typedef struct wall_search {
    const room_survey *s;
    uint32_t node, room;
    double standing_room;
    double ground;  /* the lowest that any room reaches */
    uint32_t found; /* the flags that it has earned */
    uint32_t point_count, stopper_count;
    uint32_t last_stoppers[RAYS_AT_POINT];
    stopper *stoppers;
} wall_search;

/* Multiples of an irrational step leave smaller gaps than random numbers do. */
static double spread(const wall_search *job, double step) {
    const double value = 0.5 + step * job->point_count;
    return value - (uint32_t)value;
}

/* What is seen through a portal needs no help, so portals stop a ray as walls do. */
static bool stops_rays(const room_survey *s, uint32_t node) {
    const pcz_mesh *mesh = s->doc->nodes.items[node].mesh;
    const role kind = s->nodes[node].role;
    return mesh && (kind == ROLE_PORTAL ||
                    (kind != ROLE_BOUND && s->movers[node] == NONE && mesh_is_opaque(mesh) &&
                     !mesh_deformation(mesh) && !s->nodes[node].is_hidden));
}

static double placed_triangle(const room_survey *s, uint32_t node, const pcz_surface *surface,
                              uint32_t triangle, pcz_vec3 corners[3]) {
    for (uint32_t i = 0; i < 3; i++) {
        corners[i] = affine_point(&s->nodes[node].transform, surface_corner(surface, triangle, i));
    }
    return vec_length(triangle_normal(corners[0], corners[1], corners[2]));
}

static inline bool stopper_stops(const stopper *known, pcz_vec3 from, pcz_vec3 step) {
    const pcz_vec3 start = vec_sub(from, known->corner);
    const double t = -vec_dot(known->normal, start) / vec_dot(known->normal, step);
    const pcz_vec3 at = vec_along(start, step, t);
    const double u = vec_dot(known->shares[0], at), v = vec_dot(known->shares[1], at);
    return lesser(lesser(t - known->least_t, 1 - t), lesser(lesser(u, v), 1 - u - v)) >= 0;
}

static bool mesh_stops(wall_search *job, uint32_t node, pcz_vec3 from, pcz_vec3 step,
                       uint32_t *last) {
    const room_survey *s = job->s;
    /* Another mesh in the very same plane stops it, as a neighbour's wall does. */
    const double least_t = node == job->node ? 1e-4 : -1e-4;
    const mesh_hit hit = mesh_find_hit(s->doc->nodes.items[node].mesh, &s->nodes[node].transform,
                                       from, step, least_t, &(double){1});
    if (!hit.surface) {
        return false;
    }
    pcz_vec3 c[3];
    const double area = placed_triangle(s, node, hit.surface, hit.triangle, c);
    const pcz_vec3 normal = vec_scale(triangle_normal(c[0], c[1], c[2]), 1 / (area * area));
    *last = job->stopper_count++ % MOST_STOPPERS;
    job->stoppers[*last] =
        (stopper){c[0],
                  normal,
                  {vec_cross(vec_sub(c[2], c[0]), normal), vec_cross(normal, vec_sub(c[1], c[0]))},
                  least_t,
                  node};
    return true;
}

/* By a triangle that is known already. */
static bool is_stopped_again(const wall_search *job, pcz_vec3 from, pcz_vec3 step, uint32_t *last) {
    for (uint32_t i = 0; i < job->stopper_count && i < MOST_STOPPERS; i++) {
        const uint32_t index = (job->stopper_count - 1 - i) % MOST_STOPPERS;
        if (stopper_stops(&job->stoppers[index], from, step)) {
            *last = index;
            return true;
        }
    }
    return false;
}

static bool is_stopped(wall_search *job, pcz_vec3 from, pcz_vec3 step, uint32_t *last) {
    const room_survey *s = job->s;
    if (*last != NONE && mesh_stops(job, job->stoppers[*last].node, from, step, last)) {
        return true;
    }
    tree_search search;
    tree_search_begin_ray(&search, &s->mesh_boxes, from, step, -1e-4, 1);
    for (uint32_t node = 0; tree_search_next(&search, &node);) {
        if (tree_search_meets(&search, s->nodes[node].box) && stops_rays(s, node) &&
            mesh_stops(job, node, from, step, last)) {
            return true;
        }
    }
    return false;
}

/* `last` is the stopper of the same ray from the point before. */
static void try_ray(wall_search *job, pcz_vec3 from, pcz_vec3 step, uint32_t *last) {
    const pcz_vec3 end = vec_add(from, step);
    const bool is_below = end.y < job->ground;
    if ((is_below && (job->found & SEEN_FROM_BELOW)) ||
        (*last != NONE && stopper_stops(&job->stoppers[*last], from, step)) ||
        room_has_point(job->s, job->room, end) || is_stopped_again(job, from, step, last)) {
        return;
    }
    const uint32_t earned = room_at(job->s, end, job->room) != NONE ? PCZ_NODE_VISITS_BY_VOLUME
                            : is_below                              ? SEEN_FROM_BELOW
                                                                    : PCZ_NODE_OUTER_WALL;
    if (!(job->found & earned) && !is_stopped(job, from, step, last)) {
        job->found |= earned;
    }
}

static inline pcz_vec3 turned(pcz_vec3 across, pcz_vec3 normal, double angle) {
    return vec_along(vec_scale(across, cos(angle)), vec_cross(normal, across), sin(angle));
}

/* From each point go two straight rays, one to each side, and two that slant. */
static void try_triangle(wall_search *job, const pcz_vec3 corners[3], uint32_t point_count) {
    const pcz_vec3 normal = vec_unit(triangle_normal(corners[0], corners[1], corners[2]));
    const pcz_vec3 straight = vec_scale(normal, job->standing_room);
    pcz_vec3 across = vec_scale(vec_perpendicular(normal), job->standing_room);
    const double angle = GOLDEN_ANGLE * job->point_count;
    for (uint32_t i = 0; i < point_count && !(job->found & PCZ_NODE_OUTER_WALL); i++) {
        const pcz_vec3 on_edge = vec_lerp(corners[1], corners[2], spread(job, 0.8191725134));
        const pcz_vec3 from = vec_lerp(corners[0], on_edge, sqrt(spread(job, 0.6710436067)));
        across = i == 0 ? turned(across, normal, angle) : turned(across, normal, GOLDEN_ANGLE);
        const pcz_vec3 aside = vec_scale(across, spread(job, 0.5497004779) / LEAST_COSINE);
        for (int k = 0; k < RAYS_AT_POINT; k++) {
            const pcz_vec3 step = vec_along(k < 2 ? vec_splat(0) : aside, straight, k % 2 ? -1 : 1);
            try_ray(job, from, step, &job->last_stoppers[k]);
        }
        job->point_count++;
    }
}

/* Spreads the points by area. Of a fine mesh only some triangles are looked at, so that a thousand
 * instances of one do not each cost a pass over it. */
static uint32_t try_mesh(wall_search *job, uint32_t point_count) {
    const pcz_mesh *mesh = job->s->doc->nodes.items[job->node].mesh;
    const uint32_t stride = 1 + mesh->triangle_count / (64 * point_count);
    pcz_vec3 corners[3];
    double area = 0;
    for (const pcz_surface *s = mesh->surfaces; s < mesh->surfaces + mesh->surface_count; s++) {
        for (uint32_t i = 0; i < s->triangle_count; i += stride) {
            area += placed_triangle(job->s, job->node, s, i, corners);
        }
    }
    double owed = 0.5;
    for (const pcz_surface *s = mesh->surfaces;
         area > 0 && s < mesh->surfaces + mesh->surface_count; s++) {
        for (uint32_t i = 0; i < s->triangle_count && !(job->found & PCZ_NODE_OUTER_WALL);
             i += stride) {
            owed += placed_triangle(job->s, job->node, s, i, corners) / area * point_count;
            if (owed >= 1) {
                try_triangle(job, corners, (uint32_t)owed);
                owed -= (uint32_t)owed;
            }
        }
    }
    return job->found;
}

static double least_half_size(const pcz_box *box) {
    const pcz_vec3 half = box_half_size(box);
    return lesser(lesser(half.x, half.y), half.z);
}

/* What merely stands on the floor is not at the edge, but a tile of that floor is. */
static bool is_at_edge(const room_survey *s, uint32_t index, pcz_box box) {
    const double depth = EDGE_DEPTH * least_half_size(&s->rooms.items[index].box);
    box = box_grown(box, depth);
    box.min.y =
        lesser(greater(box.min.y, s->rooms.items[index].box.min.y + depth), box.max.y - 4 * depth);
    for (int i = 0; i < 8; i++) {
        if (!room_has_point(s, index, box_corner(&box, i))) {
            return true;
        }
    }
    return false;
}

static uint32_t try_node(const room_survey *s, uint32_t node, double ground) {
    const doc_node *own = &s->doc->nodes.items[node];
    if (!own->mesh || own->settled || own->home == DEFAULT_ZONE || own->home == NONE ||
        s->nodes[node].role == ROLE_PORTAL || s->nodes[node].role == ROLE_BOUND ||
        s->nodes[node].stray) {
        return 0;
    }
    const surveyed_room *home = &s->rooms.items[own->home];
    if (home->is_open || box_is_empty(&home->box)) {
        return home->is_open ? PCZ_NODE_OUTER_WALL : 0;
    }
    if (doc_node_deforms(own)) {
        const pcz_box roomy = box_grown(home->box, -EDGE_DEPTH * least_half_size(&home->box));
        const pcz_box *box = &s->nodes[node].box;
        const bool is_inside =
            box_encloses(&roomy, &(pcz_box){{box->min.x, roomy.min.y, box->min.z}, box->max});
        return is_inside ? 0
                         : PCZ_NODE_OUTER_WALL; /* its triangles are not where rays would start */
    }
    const bool is_wall = box_diagonal(s->nodes[node].box) >= WALL_SIZE * box_diagonal(home->box);
    stopper stoppers[MOST_STOPPERS];
    wall_search job = {.s = s,
                       .node = node,
                       .room = own->home,
                       .standing_room = least_half_size(&home->box),
                       .ground = ground,
                       .last_stoppers = {NONE, NONE, NONE, NONE},
                       .stoppers = stoppers};
    return is_wall || is_at_edge(s, own->home, s->nodes[node].box)
               ? try_mesh(&job, is_wall ? POINTS_ON_WALL : POINTS_ON_PROP)
               : 0;
}

void rooms_find_outer_walls(room_survey *s) {
    double ground = INFINITY;
    for (uint32_t i = 0; i < s->rooms.count; i++) {
        ground = lesser(ground, s->rooms.items[i].box.min.y);
    }
    for (uint32_t i = 0; s->has_rooms && i < s->doc->nodes.count; i++) {
        doc_node *node = &s->doc->nodes.items[i];
        const uint32_t found = try_node(s, i, ground);
        node->desc.flags |= found;
        if (found & PCZ_NODE_OUTER_WALL) {
            s->rooms.items[node->home].has_outer_wall = true;
        }
        progress_step(&s->doc->progress, "finding outer walls", i, s->doc->nodes.count);
    }
    /* A house with a shell seldom has one underneath, since it stands on the ground. */
    for (uint32_t i = 0; s->has_rooms && i < s->doc->nodes.count; i++) {
        doc_node *node = &s->doc->nodes.items[i];
        if (node->desc.flags & SEEN_FROM_BELOW) {
            node->desc.flags &= ~(uint32_t)SEEN_FROM_BELOW;
            node->desc.flags |= s->rooms.items[node->home].has_outer_wall ? PCZ_NODE_OUTER_WALL : 0;
        }
    }
}
