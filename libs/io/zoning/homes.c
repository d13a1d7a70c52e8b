/* Gives each node a home among the zones that were found, and the flags by which it is seen from
 * all the zones that its triangles face. */
#include "io/zoning/chunks.h"
#include "io/zoning/refit.h"

/* In tolerances. */
#define BOX_REACH 3
#define LAMP_DROP 4 /* a lamp that is right on a ceiling belongs under it */

/* The zones that some triangles are seen from. */
typedef struct reach {
    uint32_t first, last, count; /* the lowest, the highest, and how many */
} reach;

typedef struct cut_mesh {
    const scenery_node *instances[MOST_CUT_INSTANCES];
    uint32_t instance_count, first_chunk, chunk_count;
} cut_mesh;

typedef struct homer {
    refit *plan;
    uint32_t *stamps, stamp; /* for each zone: equal if it is in the last reach */
    bool *gained_portal;     /* for each zone */
    bool *is_cut;            /* for each node */
    key_map zone_indices, cuts_by_mesh, lamps;
    ARRAY(cut_mesh) cuts;
    chunk_array chunks;
} homer;

/* `triangles` may be null for all of them. */
static reach reach_of(homer *h, const scenery_node *node, const uint32_t *triangles,
                      uint32_t count) {
    const pcz_zoning *found = h->plan->found;
    reach made = {.first = NONE};
    h->stamp++;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *start =
            found->triangle_starts + node->first_triangle + (triangles ? triangles[i] : i);
        for (uint32_t k = start[0]; k < start[1]; k++) {
            const uint32_t zone = found->triangle_zones[k];
            made.count += h->stamps[zone] != h->stamp;
            made.first = zone < made.first ? zone : made.first;
            made.last = zone > made.last ? zone : made.last;
            h->stamps[zone] = h->stamp;
        }
    }
    return made;
}

static uint32_t home_of(const homer *h, const scenery_node *node) {
    return key_map_find(&h->zone_indices, node->desc.zone.bits);
}

/* Those of the zones that the level had stay as their author left them. */
static bool is_free(const homer *h, const scenery_node *node) {
    const pcz_zoning *found = h->plan->found;
    return (found->zone_count > found->kept_zone_count || found->zone_count == 1) &&
           home_of(h, node) == DEFAULT_ZONE && !(node->desc.flags & PCZ_NODE_FOLLOWS_PARENT);
}

/* A compiled map that leaks is opened to its solid space, from which any room may be seen. */
static bool is_opened(const homer *h) {
    return h->plan->found->outdoors_is_solid && h->gained_portal[DEFAULT_ZONE];
}

/* A wall lies right on the edge of the zones that it faces, and its box must reach into them. */
static pcz_box reaching_bounds(const homer *h, const scenery_node *node, pcz_box bounds) {
    const pcz_transform *map = &node->transform;
    const double depth = BOX_REACH * h->plan->found->tolerance;
    const pcz_vec3 margin = {depth / vec_length(map->x), depth / vec_length(map->y),
                             depth / vec_length(map->z)};
    return box_intersection((pcz_box){vec_sub(bounds.min, margin), vec_add(bounds.max, margin)},
                            box_grown((pcz_box){0}, PCZ_MAX_COORDINATE));
}

static pcz_status add_edit(homer *h, const scenery_node *node, node_edit edit) {
    refit *plan = h->plan;
    edit.node = node->node;
    if (node->mesh && (edit.flags & PCZ_NODE_VISITS_BY_VOLUME)) {
        edit.bounds = box_union(node->desc.bounds, reaching_bounds(h, node, node->mesh->bounds));
    }
    edit.flags |= node->desc.flags;
    edit.home = edit.home == home_of(h, node) ? NONE : edit.home;
    const bool changes = edit.home != NONE || edit.flags != node->desc.flags || edit.loses_mesh ||
                         !box_is_zero(edit.bounds);
    return !changes || array_push(&plan->level->allocator, &plan->edits, edit)
               ? PCZ_OK
               : FAIL_MEMORY(plan->doc.error);
}

static uint32_t zone_at(const homer *h, const scenery_node *node, double drop) {
    const pcz_vec3 point = affine_point(&node->transform, node->desc.tracking_point);
    return pcz_zoning_locate(h->plan->found, vec_along(point, pcz_level_up(h->plan->level), -drop));
}

static node_edit edit_by_position(const homer *h, const scenery_node *node) {
    const bool is_lamp = key_map_find(&h->lamps, node->node.bits) != NONE && !node->moves;
    const uint32_t home = zone_at(h, node, is_lamp ? LAMP_DROP * h->plan->found->tolerance : 0);
    return (node_edit){.home = home, .flags = home == zone_at(h, node, 0) ? 0 : PCZ_NODE_ANCHORED};
}

/* A plane tree has no outside, so only an outer wall is taken to reach the default zone. */
static uint32_t visit_flags(reach seen, uint32_t home) {
    return PCZ_NODE_VISITS_BY_VOLUME |
           (seen.first == DEFAULT_ZONE && home != DEFAULT_ZONE ? PCZ_NODE_OUTER_WALL : 0u);
}

static node_edit edit_whole(homer *h, const scenery_node *node) {
    const reach seen = reach_of(h, node, NULL, node->mesh->triangle_count);
    node_edit edit = edit_by_position(h, node);
    if (h->stamps[edit.home] != h->stamp && !node->moves &&
        key_map_find(&h->lamps, node->node.bits) == NONE) {
        const bool is_new =
            seen.first != DEFAULT_ZONE && seen.last >= h->plan->found->kept_zone_count;
        edit = (node_edit){.home = is_new ? seen.last : DEFAULT_ZONE, .flags = PCZ_NODE_ANCHORED};
    }
    if (seen.count > 1 || seen.first != edit.home || node->moves) {
        edit.flags |= visit_flags(seen, edit.home);
    }
    return edit;
}

/* It may face a new zone, or one that a new portal now shows to the zones round its own. */
static node_edit edit_kept(homer *h, const scenery_node *node) {
    const reach seen = reach_of(h, node, NULL, node->mesh->triangle_count);
    const uint32_t home = home_of(h, node);
    const bool strays = seen.count > 1 || seen.first != home;
    const bool matters = seen.last >= h->plan->found->kept_zone_count ||
                         (home != NONE && h->gained_portal[home]) || is_opened(h);
    return (node_edit){.home = NONE, .flags = strays && matters ? visit_flags(seen, home) : 0};
}

static pcz_status add_chunk_node(homer *h, const scenery_node *node, const chunk *part,
                                 uint32_t number) {
    document *doc = &h->plan->doc;
    const reach seen = reach_of(h, node, part->triangles, part->triangle_count);
    const char *name = pcz_level_name(h->plan->level, node->node);
    doc_node made = doc_node_named(arena_format(&doc->scratch, "%.1000s/%u", name, number));
    doc_node_set_mesh(&made, part->mesh);
    made.home = seen.first == DEFAULT_ZONE ? DEFAULT_ZONE : seen.last;
    made.desc.bounds =
        seen.count > 1 ? reaching_bounds(h, node, made.desc.bounds) : made.desc.bounds;
    made.desc.parent = node->node;
    made.desc.id = node->desc.id;
    made.desc.mask = node->desc.mask;
    made.desc.flags = (node->desc.flags & PCZ_NODE_QUIET) | PCZ_NODE_ANCHORED |
                      (seen.count > 1 ? PCZ_NODE_VISITS_BY_VOLUME : PCZ_NODE_NO_VISITS);
    h->plan->report.chunk_count++;
    return made.name ? DOCUMENT_ADD(doc, nodes, made) : FAIL_MEMORY(doc->error);
}

static pcz_status replace_by_chunks(homer *h, const scenery_node *node) {
    cut_mesh *cut = &h->cuts.items[key_map_find(&h->cuts_by_mesh, node->mesh->key)];
    if (cut->chunk_count == 0) {
        cut->first_chunk = h->chunks.count;
        TRY(chunks_cut(&h->plan->doc, h->plan->found, h->plan->all->triangles.count, cut->instances,
                       cut->instance_count, &h->chunks));
        cut->chunk_count = h->chunks.count - cut->first_chunk;
    }
    for (uint32_t i = 0; i < cut->chunk_count; i++) {
        TRY(add_chunk_node(h, node, &h->chunks.items[cut->first_chunk + i], i));
    }
    node_edit edit = edit_by_position(h, node);
    edit.loses_mesh = true;
    h->plan->report.cut_object_count++;
    return add_edit(h, node, edit);
}

/* Instances of a mesh are cut alike, so that they share its chunks. */
static bool choose_cuts(homer *h) {
    const scenery *all = h->plan->all;
    const pcz_allocator *allocator = &all->level->allocator;
    for (uint32_t i = 0; i < all->node_count; i++) {
        const scenery_node *node = &all->nodes[i];
        h->is_cut[i] = node->mesh && (is_free(h, node) || is_opened(h)) &&
                       chunks_would_help(node, h->plan->found);
        if (!h->is_cut[i]) {
            continue;
        }
        if (key_map_find(&h->cuts_by_mesh, node->mesh->key) == NONE &&
            !(key_map_add(allocator, &h->cuts_by_mesh, node->mesh->key, h->cuts.count) &&
              array_push(allocator, &h->cuts, (cut_mesh){0}))) {
            return false;
        }
        cut_mesh *cut = &h->cuts.items[key_map_find(&h->cuts_by_mesh, node->mesh->key)];
        if (cut->instance_count < MOST_CUT_INSTANCES) {
            cut->instances[cut->instance_count++] = node;
        }
    }
    return true;
}

static bool take_stock(homer *h) {
    const pcz_zoning *found = h->plan->found;
    const pcz_level *level = h->plan->level;
    arena *scratch = &h->plan->doc.scratch;
    const uint32_t light_count = pcz_world_lights(level->world, NULL, 0);
    pcz_light *lights = ARENA_NEW(scratch, pcz_light, light_count);
    h->stamps = ARENA_NEW(scratch, uint32_t, found->zone_count);
    h->gained_portal = ARENA_NEW(scratch, bool, found->zone_count);
    h->is_cut = ARENA_NEW(scratch, bool, h->plan->all->node_count);
    if (!lights || !h->stamps || !h->gained_portal || !h->is_cut ||
        !key_map_reserve(&level->allocator, &h->lamps, light_count) ||
        !key_map_reserve(&level->allocator, &h->zone_indices, found->kept_zone_count)) {
        return false;
    }
    pcz_world_lights(level->world, lights, light_count);
    for (uint32_t i = 0; i < light_count; i++) {
        pcz_light_desc desc = {0};
        pcz_light_get(level->world, lights[i], &desc);
        key_map_put(&h->lamps, desc.node.bits, i);
    }
    for (uint32_t i = 0; i < found->kept_zone_count; i++) {
        key_map_put(&h->zone_indices, found->zones[i].kept.bits, i);
    }
    for (uint32_t i = 0; i < found->portal_count; i++) {
        h->gained_portal[found->portals[i].zone] = h->gained_portal[found->portals[i].target] =
            true;
    }
    return choose_cuts(h);
}

static pcz_status find_homes(homer *h) {
    const scenery *all = h->plan->all;
    TRY(take_stock(h) ? PCZ_OK : FAIL_MEMORY(h->plan->doc.error));
    for (uint32_t i = 0; i < all->node_count; i++) {
        const scenery_node *node = &all->nodes[i];
        if (h->is_cut[i]) {
            TRY(replace_by_chunks(h, node));
        } else if (h->plan->found->zone_count == 1) {
            continue;
        } else if (node->mesh) {
            TRY(add_edit(h, node, is_free(h, node) ? edit_whole(h, node) : edit_kept(h, node)));
        } else if (is_free(h, node)) {
            /* Of an object with no triangles to go by, only its box is known. */
            node_edit edit = edit_by_position(h, node);
            if (!box_is_empty(&node->desc.bounds) && !box_is_zero(node->desc.bounds)) {
                edit.flags |= visit_flags((reach){.first = DEFAULT_ZONE}, edit.home);
            }
            TRY(add_edit(h, node, edit));
        }
    }
    return PCZ_OK;
}

pcz_status refit_find_homes(refit *plan) {
    const pcz_allocator *allocator = &plan->level->allocator;
    homer h = {.plan = plan};
    const pcz_status status = find_homes(&h);
    key_map_release(allocator, &h.zone_indices);
    key_map_release(allocator, &h.cuts_by_mesh);
    key_map_release(allocator, &h.lamps);
    array_release(allocator, &h.cuts);
    array_release(allocator, &h.chunks);
    return status;
}
