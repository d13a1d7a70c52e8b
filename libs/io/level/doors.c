/* Portals that open as their animated leaves move away. A leaf is the mesh that the portal names,
 * else one that fills the opening at rest, or where its animations start or end. */
#include "io/level/level.h"

enum { GRID = 12, POSE_COUNT = 3, MOST_LEAVES = 16 };

#define LEAF_DEPTH 0.2  /* how far a leaf may be from its portal, as a share of its radius */
#define LEAST_LEAF 0.15 /* of the opening, that a mesh must fill to be one of its leaves */
#define LEAST_COVER 0.7 /* that all its leaves must fill */
#define STILL 1e-4      /* a leaf that has moved less than this share of the radius is shut */

typedef struct doorway {
    pcz_vec3 corners[PCZ_MAX_CORNERS];
    uint32_t corner_count;
    pcz_vec3 normal;
    double radius;
} doorway;

typedef struct placed_mesh {
    const pcz_mesh *mesh;
    pcz_transform transform;
} placed_mesh;

static doorway doorway_of(const pcz_shape *shape, const pcz_transform *transform) {
    doorway way = {.corner_count = shape->corner_count};
    for (uint32_t i = 0; i < way.corner_count; i++) {
        way.corners[i] = affine_point(transform, shape->corners[i]);
    }
    way.normal = vec_unit(polygon_area_normal(way.corners, way.corner_count));
    way.radius = box_diagonal(points_bounds(way.corners, way.corner_count)) / 2;
    return way;
}

/* The share of a grid of points in the opening that have one of the meshes just before or behind.
 */
static double cover_of(const doorway *way, const placed_mesh *meshes, uint32_t count) {
    const pcz_vec3 across = vec_unit(vec_sub(way->corners[1], way->corners[0]));
    const pcz_vec3 up = vec_cross(way->normal, across);
    const interval width = points_interval(way->corners, way->corner_count,
                                           &(pcz_plane){across, -vec_dot(across, way->corners[0])});
    const interval height = points_interval(way->corners, way->corner_count,
                                            &(pcz_plane){up, -vec_dot(up, way->corners[0])});
    uint32_t tried = 0, covered = 0;
    for (uint32_t i = 0; i < GRID * GRID; i++) {
        const uint32_t row = i / GRID;
        const pcz_vec3 foot =
            vec_along(way->corners[0], across,
                      width.from + (width.to - width.from) * (i % GRID + 0.5) / GRID);
        const pcz_vec3 point =
            vec_along(foot, up, height.from + (height.to - height.from) * (row + 0.5) / GRID);
        if (!polygon_covers(way->corners, way->corner_count, way->normal, point, 0)) {
            continue;
        }
        bool hit = false;
        for (uint32_t k = 0; k < count && !hit; k++) {
            double depth = LEAF_DEPTH * way->radius;
            hit = mesh_cast_placed(meshes[k].mesh, &meshes[k].transform, point, way->normal, -depth,
                                   &depth);
        }
        tried++;
        covered += hit;
    }
    return tried ? (double)covered / tried : 0;
}

/* The document's nodes in one pose. */
typedef struct posed_document {
    const document *doc;
    pcz_transform *transforms;
    const uint32_t *movers; /* for each node, itself or the nearest ancestor that is animated */
    static_tree tree;       /* of the animated meshes */
} posed_document;

static pcz_box animated_box(const void *user, uint32_t index) {
    const posed_document *pose = user;
    const pcz_mesh *mesh = pose->doc->nodes.items[index].mesh;
    return mesh && pose->movers[index] != NONE ? affine_box(&pose->transforms[index], &mesh->bounds)
                                               : box_nothing();
}

static void apply_keys(const pcz_keys *keys, double time, pcz_node_desc *desc) {
    double v[4];
    if (pcz_keys_sample(keys, time, v) != PCZ_OK) {
        return;
    }
    if (keys->property == PCZ_KEYED_ROTATION) {
        desc->rotation = (pcz_quat){v[0], v[1], v[2], v[3]};
    } else if (keys->property == PCZ_KEYED_SCALE) {
        desc->scale = scale_made_usable((pcz_vec3){v[0], v[1], v[2]});
    } else {
        desc->position = (pcz_vec3){v[0], v[1], v[2]};
    }
}

/* Pose 0 is at rest; 1 and 2 are at the start and the end of every animation. */
static bool pose_document(document *doc, const uint32_t *movers, uint32_t which,
                          posed_document *out) {
    pcz_node_desc *descs = ARENA_NEW(&doc->scratch, pcz_node_desc, doc->nodes.count);
    *out = (posed_document){
        doc, ARENA_NEW(&doc->scratch, pcz_transform, doc->nodes.count), movers, {0}};
    if (!descs || !out->transforms) {
        return false;
    }
    for (uint32_t i = 0; i < doc->nodes.count; i++) {
        descs[i] = doc->nodes.items[i].desc;
    }
    for (uint32_t i = 0; which > 0 && i < doc->animations.count; i++) {
        const doc_animation *played = &doc->animations.items[i];
        for (uint32_t k = 0; k < played->channel_count; k++) {
            apply_keys(&played->channels[k].keys, which == 1 ? -INFINITY : INFINITY,
                       &descs[played->channels[k].node]);
        }
    }
    for (uint32_t i = 0; i < doc->nodes.count; i++) {
        const uint32_t parent = doc->nodes.items[i].parent;
        const pcz_transform local = node_desc_transform(&descs[i]);
        out->transforms[i] =
            parent == NONE ? local : affine_compose(&out->transforms[parent], &local);
    }
    return arena_tree(&doc->scratch, doc->nodes.count, animated_box, out, &out->tree);
}

typedef struct leaf_set {
    uint32_t count;
    uint32_t nodes[MOST_LEAVES];
    placed_mesh meshes[MOST_LEAVES];
    double cover;
    const posed_document *pose;
} leaf_set;

static void add_leaf(leaf_set *set, uint32_t node) {
    const pcz_mesh *mesh = set->pose->doc->nodes.items[node].mesh;
    if (mesh && set->count < MOST_LEAVES) {
        set->nodes[set->count] = node;
        set->meshes[set->count++] = (placed_mesh){mesh, set->pose->transforms[node]};
    }
}

static leaf_set find_leaves(const posed_document *pose, const doc_portal *portal) {
    const document *doc = pose->doc;
    const doorway way = doorway_of(&portal->desc.shape, &pose->transforms[portal->node]);
    leaf_set set = {.pose = pose};
    if (portal->door != NONE) {
        /* Its descendants follow it, and none has a parent that is before it. */
        uint32_t node = portal->door;
        do {
            add_leaf(&set, node++);
        } while (node < doc->nodes.count && doc->nodes.items[node].parent != NONE &&
                 doc->nodes.items[node].parent >= portal->door);
    } else {
        tree_search search;
        tree_search_begin(
            &search, &pose->tree,
            box_grown(points_bounds(way.corners, way.corner_count), LEAF_DEPTH * way.radius));
        for (uint32_t node = 0; tree_search_next(&search, &node);) {
            const placed_mesh one = {doc->nodes.items[node].mesh, pose->transforms[node]};
            if (one.mesh && pose->movers[node] != NONE &&
                pose->movers[node] != pose->movers[portal->node] &&
                cover_of(&way, &one, 1) >= LEAST_LEAF) {
                add_leaf(&set, node);
            }
        }
    }
    set.cover = cover_of(&way, set.meshes, set.count);
    return set;
}

static bool may_be_door(const doc_portal *portal) {
    return portal->node != NONE && portal->desc.shape.kind == PCZ_SHAPE_POLYGON &&
           portal->openness < 1 && !(portal->desc.flags & PCZ_PORTAL_ANTI);
}

static pcz_status hang(pcz_level *level, const posed_document poses[POSE_COUNT],
                       const doc_portal *portal, const level_part *part, pcz_portal handle) {
    leaf_set best = find_leaves(&poses[0], portal);
    for (uint32_t i = 1; i < POSE_COUNT; i++) {
        const leaf_set other = find_leaves(&poses[i], portal);
        best = other.cover > best.cover ? other : best;
    }
    if (best.count == 0 || (portal->door == NONE && best.cover < LEAST_COVER)) {
        return PCZ_OK;
    }
    door_leaf *leaves = ARENA_NEW(&part->store->memory, door_leaf, best.count);
    const pcz_transform to_portal = affine_inverse(&best.pose->transforms[portal->node]);
    for (uint32_t i = 0; leaves && i < best.count; i++) {
        leaves[i] = (door_leaf){part->nodes[best.nodes[i]],
                                affine_compose(&to_portal, &best.meshes[i].transform),
                                best.pose->doc->nodes.items[best.nodes[i]].desc.bounds};
    }
    pcz_portal_info info = {0};
    pcz_portal_get(level->world, handle, &info);
    const level_door door = {.portal = handle,
                             .part = part->handle,
                             .named_leaf =
                                 portal->door == NONE ? (pcz_node){0} : part->nodes[portal->door],
                             .leaves = leaves,
                             .leaf_count = best.count,
                             .least_openness = portal->openness,
                             .shut_cover = best.cover,
                             .version = info.openness_version};
    return leaves && array_push(&level->allocator, &level->doors, door)
               ? PCZ_OK
               : FAIL_MEMORY(&level->error);
}

pcz_status doors_hang(pcz_level *level, document *doc, const level_part *part,
                      const pcz_portal *portals) {
    posed_document poses[POSE_COUNT];
    const uint32_t *movers = NULL;
    for (uint32_t i = 0; i < doc->portals.count; i++) {
        const doc_portal *portal = &doc->portals.items[i];
        if (!may_be_door(portal) || (portal->door == NONE && doc->animations.count == 0)) {
            continue;
        }
        if (!movers) {
            movers = document_find_movers(doc);
            for (uint32_t k = 0; k < POSE_COUNT; k++) {
                TRY(movers && pose_document(doc, movers, k, &poses[k]) ? PCZ_OK
                                                                       : FAIL_MEMORY(doc->error));
            }
        }
        TRY(hang(level, poses, portal, part, portals[i]));
    }
    doors_follow_leaves(level, part->handle);
    return PCZ_OK;
}

static double distance_moved(const pcz_box *bounds, const pcz_transform *from,
                             const pcz_transform *to) {
    double most = 0;
    for (int i = 0; i < 8; i++) {
        const pcz_vec3 corner = box_corner(bounds, i);
        most = greater(most, vec_distance(affine_point(from, corner), affine_point(to, corner)));
    }
    return most;
}

/* A leaf that is hidden, or has changed its shape, is not trusted to cover anything. */
static bool is_solid(const pcz_level *level, const door_leaf *leaf, const pcz_mesh *mesh) {
    pcz_node_desc desc;
    if (pcz_node_get(level->world, leaf->node, &desc) != PCZ_OK ||
        pcz_level_is_hidden(level, leaf->node)) {
        return false;
    }
    const double change = vec_distance(desc.bounds.min, leaf->bounds.min) +
                          vec_distance(desc.bounds.max, leaf->bounds.max);
    return !mesh_deformation(mesh) || change <= STILL * box_diagonal(leaf->bounds);
}

/* A leaf that has swung a little still covers the opening, but leaves a crack to see through. So
 * any move at all opens the portal. */
static double openness_of(const pcz_level *level, const level_door *door,
                          const pcz_portal_desc *portal) {
    pcz_transform transform;
    level_present_transform(level, portal->node, &transform);
    const doorway way = doorway_of(&portal->shape, &transform);
    placed_mesh meshes[MOST_LEAVES];
    uint32_t count = 0;
    double moved = 0;
    for (const door_leaf *leaf = door->leaves; leaf < door->leaves + door->leaf_count; leaf++) {
        const pcz_mesh *mesh = pcz_level_mesh(level, leaf->node);
        if (!mesh || !is_solid(level, leaf, mesh)) {
            return 1;
        }
        const pcz_transform shut = affine_compose(&transform, &leaf->shut);
        meshes[count].mesh = mesh;
        level_present_transform(level, leaf->node, &meshes[count].transform);
        moved = greater(moved, distance_moved(&mesh->bounds, &shut, &meshes[count++].transform) /
                                   way.radius);
    }
    if (!(moved > STILL)) {
        return door->least_openness;
    }
    const double bare =
        door->shut_cover > 0 ? 1 - cover_of(&way, meshes, count) / door->shut_cover : moved;
    return clamp(greater(bare, moved / 4), door->least_openness, 1);
}

bool door_is_free(const pcz_level *level, const level_door *door) {
    pcz_portal_info info;
    return pcz_portal_get(level->world, door->portal, &info) == PCZ_OK &&
           info.openness_version == door->version;
}

void doors_follow_leaves(pcz_level *level, pcz_part part) {
    for (uint32_t i = 0; i < level->doors.count; i++) {
        level_door *door = &level->doors.items[i];
        pcz_portal_info info;
        if (door->part.bits != part.bits || !door_is_free(level, door) ||
            pcz_portal_get(level->world, door->portal, &info) != PCZ_OK) {
            continue;
        }
        const double openness = openness_of(level, door, &info.desc);
        if (openness != info.openness &&
            pcz_portal_set_openness(level->world, door->portal, openness) == PCZ_OK) {
            door->version++;
        }
    }
}

const level_door *doors_find(const pcz_level *level, pcz_portal side, pcz_portal other_side) {
    for (uint32_t i = 0; i < level->doors.count; i++) {
        const uint64_t bits = level->doors.items[i].portal.bits;
        if (bits == side.bits || bits == other_side.bits) {
            return &level->doors.items[i];
        }
    }
    return NULL;
}
