/* Which meshes are the leaves of doors or the panes of windows, and the doorways that they fill. */
#include "io/support/text.h"
#include "io/zoning/scenery.h"

#include <ctype.h>
#include <strings.h>

#define MOST_DEPTH 0.55 /* of its shorter side, with its frame and handles */
#define MOST_LENGTH 8.0 /* of its shorter side */
#define TALL 0.6        /* of its diagonal */
#define PAIR_GAP 0.05   /* of a leaf's diagonal, between the two leaves of one door */
#define LEAF_REACH 0.3  /* metres, from a portal to the faces of its leaf */

enum { SAMPLES = 24, RECENT_DOORS = 256 };

/* "Door" starts a word, and the name is not that of a wall with a door in it. */
static bool names_door(const char *name) {
    const char *slash = strrchr(name, '/');
    name = slash && !isdigit((unsigned char)slash[1]) ? slash + 1 : name;
    bool found = false;
    for (const char *at = name; *at && !found; at++) {
        found = strncasecmp(at, "door", 4) == 0 &&
                (at == name || *at == 'D' || !isalpha((unsigned char)at[-1]));
    }
    const span text = span_of(name);
    return (found || span_contains(text, "trapdoor")) && !span_contains(text, "wall") &&
           !span_contains(text, "doorway") && !span_contains(text, "frame");
}

static bool is_named_door(const pcz_level *level, const scenery_node *node) {
    pcz_option kind;
    if (pcz_level_property(level, node->node, "classname", &kind) == PCZ_OK && kind.string) {
        return span_contains(span_of(kind.string), "door");
    }
    const char *name = pcz_level_name(level, node->node);
    const char *parent = pcz_level_name(level, node->desc.parent);
    return names_door(name) || names_door(node->mesh->name) ||
           (parent && names_door(parent) && !span_contains(span_of(parent), "room"));
}

static pcz_vec3 area_normal(const pcz_triangle *triangle) {
    return triangle_normal(triangle->corners[0], triangle->corners[1], triangle->corners[2]);
}

/* Along each of a frame's axes, from its origin. */
static pcz_box extent_in(const pcz_transform *frame, const pcz_triangle *first,
                         const pcz_triangle *end) {
    pcz_box box = box_nothing();
    for (const pcz_triangle *each = first; each < end; each++) {
        for (int i = 0; i < 3; i++) {
            box = box_with_point(box, rigid_undo(frame, each->corners[i]));
        }
    }
    return box;
}

static pcz_doorway doorway_in(const pcz_transform *frame, pcz_box box, double depth) {
    pcz_doorway made = {0};
    for (int i = 0; i < 4; i++) {
        made.corners[i] = affine_point(frame, (pcz_vec3){i == 1 || i == 2 ? box.max.x : box.min.x,
                                                         i >= 2 ? box.max.y : box.min.y, depth});
    }
    return made;
}

/* The rectangle round a flat mesh, half way between its faces. */
static bool fit_doorway(const pcz_triangle *first, const pcz_triangle *end, pcz_doorway *out) {
    const pcz_triangle *largest = first;
    for (const pcz_triangle *each = first; each < end; each++) {
        largest =
            vec_length2(area_normal(each)) > vec_length2(area_normal(largest)) ? each : largest;
    }
    const pcz_vec3 normal = vec_unit(area_normal(largest));
    pcz_transform frame = {0};
    pcz_box box = {0};
    for (int i = 0; i < 3; i++) {
        const pcz_vec3 edge = vec_unit(vec_sub(largest->corners[(i + 1) % 3], largest->corners[i]));
        const pcz_transform tried = {edge, vec_cross(normal, edge), normal, largest->corners[0]};
        const pcz_box own = extent_in(&tried, first, end);
        const pcz_vec3 half = box_half_size(&own), best = box_half_size(&box);
        if (i == 0 || half.x * half.y < best.x * best.y) {
            frame = tried;
            box = own;
        }
    }
    double area = 0, depth = 0;
    for (const pcz_triangle *each = first; each < end; each++) {
        const double own = fabs(vec_dot(area_normal(each), normal));
        area += own;
        depth += own * rigid_undo(&frame, polygon_center(each->corners, 3)).z;
    }
    const pcz_vec3 half = box_half_size(&box);
    const double width = lesser(half.x, half.y);
    *out = doorway_in(&frame, box, area > 0 ? depth / area : 0);
    for (int i = 0; i < 4; i++) {
        area = vec_is_valid(out->corners[i]) ? area : 0;
    }
    return area > 0 && half.z < MOST_DEPTH * width && greater(half.x, half.y) < MOST_LENGTH * width;
}

/* Widens `whole` to take in a leaf that stands edge to edge with it, in its plane. */
static bool try_pair(pcz_doorway *whole, const pcz_doorway *leaf) {
    const pcz_vec3 *c = whole->corners;
    const pcz_vec3 x = vec_unit(vec_sub(c[1], c[0])), y = vec_unit(vec_sub(c[3], c[0]));
    const pcz_transform frame = {x, y, vec_cross(x, y), c[0]};
    const pcz_box own = box_between(vec_splat(0), rigid_undo(&frame, c[2]));
    pcz_box other = box_nothing();
    for (int i = 0; i < 4; i++) {
        other = box_with_point(other, rigid_undo(&frame, leaf->corners[i]));
    }
    const double gap = PAIR_GAP * box_diagonal(own);
    const pcz_box both = box_union(own, other);
    const pcz_vec3 a = box_half_size(&own), b = box_half_size(&other), sum = box_half_size(&both);
    if (sum.z > gap / 2 || fabs(sum.x * sum.y / (a.x * a.y + b.x * b.y) - 1) > PAIR_GAP) {
        return false;
    }
    *whole = doorway_in(&frame, both, 0);
    return true;
}

/* As a door is that stands ajar in its frame, and a house next door is not. */
static bool is_tall(const pcz_level *level, const scenery_node *node) {
    const pcz_box box = affine_box(&node->transform, &node->mesh->bounds);
    return 2 * box_reach(box, pcz_level_up(level)) > TALL * box_diagonal(box);
}

static pcz_status add_doorway(scenery *all, pcz_doorway way, scenery_door door) {
    const pcz_allocator *allocator = &all->memory.allocator;
    return array_push(allocator, &all->doorways, way) && array_push(allocator, &all->doors, door)
               ? PCZ_OK
               : FAIL_MEMORY(all->error);
}

pcz_status leaves_try_node(scenery *all, uint32_t index) {
    scenery_node *node = &all->nodes[index];
    const pcz_triangle *first = all->triangles.items + node->first_triangle;
    const bool is_named = is_named_door(all->level, node);
    pcz_doorway way;
    const bool is_leaf = (is_named || node->animated_by.bits) &&
                         fit_doorway(first, first + node->mesh->triangle_count, &way);
    node->is_door = is_named && (is_leaf || is_tall(all->level, node));
    if (!is_leaf) {
        return PCZ_OK;
    }
    for (uint32_t i = all->doors.count; i-- > 0 && all->doors.count - i <= RECENT_DOORS;) {
        scenery_door *door = &all->doors.items[i];
        if (door->leaf_count == 1 && try_pair(&all->doorways.items[i], &way)) {
            door->leaves[door->leaf_count++] = index;
            return PCZ_OK;
        }
    }
    return add_doorway(all, way, (scenery_door){{index}, 1});
}

pcz_status leaves_try_pane(scenery *all, uint32_t triangle_count) {
    const pcz_triangle *end = all->triangles.items + all->triangles.count;
    pcz_doorway way;
    const bool is_flat = fit_doorway(end - triangle_count, end, &way);
    way.is_window = true;
    return is_flat ? add_doorway(all, way, (scenery_door){0}) : PCZ_OK;
}

/* From `reach` along the normal, a leaf is met no later than `slack` past the point. */
static bool hides_point(const scenery *all, const scenery_door *door, pcz_vec3 point,
                        pcz_vec3 normal, double reach, double slack) {
    for (uint32_t i = 0; i < door->leaf_count; i++) {
        const scenery_node *leaf = &all->nodes[door->leaves[i]];
        double end = reach;
        if (mesh_cast_placed(leaf->mesh, &leaf->transform, point, normal, -slack, &end)) {
            return true;
        }
    }
    return false;
}

bool leaves_shut_portal(const scenery *all, const scenery_door *door,
                        const pcz_found_portal *portal, const pcz_zoning *found) {
    for (uint32_t i = 0; i < door->leaf_count; i++) {
        const scenery_node *leaf = &all->nodes[door->leaves[i]];
        if (!leaf->animated_by.bits || !mesh_is_opaque(leaf->mesh) ||
            leaf->desc.mask != UINT32_MAX) {
            return false;
        }
    }
    const uint32_t count = portal->corner_count;
    const pcz_vec3 center = polygon_center(portal->corners, count);
    const pcz_vec3 normal = vec_unit(polygon_area_normal(portal->corners, count));
    for (uint32_t i = 0; i < count * SAMPLES * SAMPLES; i++) {
        const uint32_t edge = i / (SAMPLES * SAMPLES), ring = i / SAMPLES % SAMPLES;
        const pcz_vec3 from = portal->corners[edge], to = portal->corners[(edge + 1) % count];
        const pcz_vec3 inward = vec_unit(vec_cross(normal, vec_sub(to, from)));
        const pcz_vec3 rim = vec_along(vec_lerp(from, to, (i % SAMPLES + 0.5) / SAMPLES), inward,
                                       2 * found->tolerance);
        const pcz_vec3 point = vec_lerp(rim, center, (double)ring / SAMPLES);
        for (int way = -1; way <= 1; way += 2) {
            if (!hides_point(all, door, point, vec_scale(normal, way), LEAF_REACH * found->metre,
                             found->tolerance)) {
                return false;
            }
        }
    }
    return true;
}
