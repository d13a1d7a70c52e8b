/* Which of a room's meshes are seen from outside it. Short rays are sent out from points all over
 * each mesh near the room's edge. One that finds room enough to stand in, outdoors or in another
 * room, shows that the mesh is seen from there. A shell stops them all, and so its house pays
 * nothing. */
#include "io/rooms/survey.h"

enum { POINTS_ON_WALL = 192, POINTS_ON_PROP = 12 };

#define WALL_SIZE 0.4     /* of its room's diagonal, from which a mesh is tried wherever it is */
#define EDGE_DEPTH 0.05   /* of its room's least half size, within which a smaller one is tried */
#define LEAST_COSINE 0.25 /* of a ray to the normal: slanting ones find their way out of alleys */

enum { SEEN_FROM_BELOW = 1 << 30 }; /* beside the node flags that a ray can earn */

typedef struct wall_search {
    const room_survey *s;
    uint32_t node, room;
    double standing_room;
    double ground; /* the lowest that any room reaches */
    uint64_t random;
} wall_search;

static double next_random(wall_search *job) {
    job->random = job->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (double)(job->random >> 11) * 0x1p-53;
}

/* What is seen through a portal needs no help, so portals stop a ray as walls do. */
static bool stops_rays(const room_survey *s, uint32_t node) {
    const pcz_mesh *mesh = s->doc->nodes.items[node].mesh;
    const role kind = s->nodes[node].role;
    return mesh && (kind == ROLE_PORTAL ||
                    (kind != ROLE_BOUND && s->movers[node] == NONE && mesh_is_opaque(mesh) &&
                     !mesh_deformation(mesh) && !s->nodes[node].is_hidden));
}

static bool is_stopped(const wall_search *job, pcz_vec3 from, pcz_vec3 step) {
    const room_survey *s = job->s;
    tree_search search;
    tree_search_begin_ray(&search, &s->mesh_boxes, from, step, -1e-4, 1);
    for (uint32_t node = 0; tree_search_next(&search, &node);) {
        double end = 1;
        /* Another mesh in the very same plane stops it, as a neighbour's wall does. */
        if (stops_rays(s, node) &&
            mesh_cast_placed(s->doc->nodes.items[node].mesh, &s->nodes[node].transform, from, step,
                             node == job->node ? 1e-4 : -1e-4, &end)) {
            return true;
        }
    }
    return false;
}

static uint32_t try_ray(const wall_search *job, pcz_vec3 from, pcz_vec3 step) {
    const pcz_vec3 end = vec_add(from, step);
    if (room_has_point(job->s, job->room, end) || is_stopped(job, from, step)) {
        return 0;
    }
    return room_at(job->s, end, job->room) != NONE ? PCZ_NODE_VISITS_BY_VOLUME
           : end.y < job->ground                   ? SEEN_FROM_BELOW
                                                   : PCZ_NODE_OUTER_WALL;
}

static uint32_t try_triangle(wall_search *job, const pcz_vec3 corners[3]) {
    const pcz_vec3 normal = vec_unit(triangle_normal(corners[0], corners[1], corners[2]));
    if (vec_is_zero(normal)) {
        return 0;
    }
    const pcz_vec3 on_edge = vec_lerp(corners[1], corners[2], next_random(job));
    const pcz_vec3 from = vec_lerp(corners[0], on_edge, sqrt(next_random(job)));
    const pcz_vec3 across = vec_perpendicular(normal);
    const double angle = 2 * PI * next_random(job);
    const double slope = next_random(job) / LEAST_COSINE;
    const pcz_vec3 aside = vec_along(vec_scale(across, slope * cos(angle)),
                                     vec_cross(normal, across), slope * sin(angle));
    uint32_t found = 0;
    for (int i = 0; i < 4; i++) {
        const pcz_vec3 way = vec_along(i < 2 ? vec_splat(0) : aside, normal, i % 2 ? -1 : 1);
        found |= try_ray(job, from, vec_scale(way, job->standing_room));
    }
    return found;
}

static double placed_triangle(const wall_search *job, const pcz_surface *surface, uint32_t triangle,
                              pcz_vec3 corners[3]) {
    for (uint32_t i = 0; i < 3; i++) {
        corners[i] =
            affine_point(&job->s->nodes[job->node].transform, surface_corner(surface, triangle, i));
    }
    return vec_length(triangle_normal(corners[0], corners[1], corners[2]));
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
            area += placed_triangle(job, s, i, corners);
        }
    }
    uint32_t found = 0;
    double owed = 0.5;
    for (const pcz_surface *s = mesh->surfaces;
         area > 0 && s < mesh->surfaces + mesh->surface_count; s++) {
        for (uint32_t i = 0; i < s->triangle_count && !(found & PCZ_NODE_OUTER_WALL); i += stride) {
            owed += placed_triangle(job, s, i, corners) / area * point_count;
            while (owed >= 1 && !(found & PCZ_NODE_OUTER_WALL)) {
                found |= try_triangle(job, corners);
                owed--;
            }
        }
    }
    return found;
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
    wall_search job = {s, node, own->home, least_half_size(&home->box), ground, node};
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
