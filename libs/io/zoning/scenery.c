#include "io/zoning/scenery.h"

#include "io/support/text.h"

#include <pcz/geometry.h>

enum { GROUND_STEPS = 128 };

static bool name_has_any(const char *name, const char *const *words) {
    while (*words && !span_contains(span_of(name), *words)) {
        words++;
    }
    return *words;
}

/* A .proc gives only the names of its materials, which by custom tell what they are. */
static bool is_see_through(const pcz_surface *surface, bool doubts_names) {
    static const char *const glass[] = {"glass", NULL};
    static const char *const unsolid[] = {"glass",   "water", "liquid",  "fog",      "grate",
                                          "grid",    "fence", "decal",   "particle", "sfx/",
                                          "lights/", "vine",  "foliage", "leaves",   "weather/",
                                          "cobweb",  NULL};
    const pcz_material *material = surface->material;
    if (material->flags & PCZ_MATERIAL_NAME_ONLY) {
        return name_has_any(material->name, unsolid);
    }
    return (surface->flags & PCZ_SURFACE_SEE_THROUGH) ||
           (doubts_names && name_has_any(material->name, glass));
}

/* Of its channels and then its tracks; null for a track that neither moves nor hides a node. */
static pcz_node animated_node(const level_animation *played, uint32_t index) {
    const doc_animation *content = &played->content;
    if (index < content->channel_count) {
        return played->nodes[content->channels[index].node];
    }
    const doc_track *track = &content->tracks[index - content->channel_count];
    return track->kind == TRACK_VISIBLE ? played->nodes[track->node] : (pcz_node){0};
}

static pcz_status mark_animated(scenery *all, const key_map *indices) {
    const pcz_level *level = all->level;
    uint32_t *waiting = ARENA_NEW(&all->memory, uint32_t, all->node_count);
    pcz_node *children = ARENA_NEW(&all->memory, pcz_node, all->node_count);
    if (!waiting || !children) {
        return FAIL_MEMORY(all->error);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < level->animations.count; i++) {
        const level_animation *played = &level->animations.items[i];
        for (uint32_t k = 0; k < played->content.channel_count + played->content.track_count; k++) {
            const uint32_t index = key_map_find(indices, animated_node(played, k).bits);
            if (index != NONE && !all->nodes[index].animated_by.bits) {
                all->nodes[index].animated_by = played->part;
                waiting[count++] = index;
            }
        }
    }
    while (count > 0) {
        const scenery_node *parent = &all->nodes[waiting[--count]];
        uint32_t child_count = 0;
        pcz_node_children(level->world, parent->node, children, all->node_count, &child_count);
        for (uint32_t i = 0; i < child_count; i++) {
            const uint32_t index = key_map_find(indices, children[i].bits);
            if (index != NONE && !all->nodes[index].animated_by.bits) {
                all->nodes[index].animated_by = parent->animated_by;
                waiting[count++] = index;
            }
        }
    }
    return PCZ_OK;
}

static pcz_status list_nodes(scenery *all, key_map *indices) {
    const pcz_level *level = all->level;
    const uint32_t count = all->node_count = pcz_world_nodes(level->world, NULL, 0);
    pcz_node *handles = ARENA_NEW(&all->memory, pcz_node, count);
    all->nodes = ARENA_NEW(&all->memory, scenery_node, count);
    if (!handles || !all->nodes || !key_map_reserve(&level->allocator, indices, count)) {
        return FAIL_MEMORY(all->error);
    }
    pcz_world_nodes(level->world, handles, count);
    uint64_t triangle_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        scenery_node *node = &all->nodes[i];
        node->node = handles[i];
        key_map_put(indices, node->node.bits, i);
        if (pcz_node_get(level->world, node->node, &node->desc) != PCZ_OK ||
            pcz_node_world_transform(level->world, node->node, &node->transform) != PCZ_OK) {
            return FAIL(all->error, PCZ_ERROR_UNFINISHED, "the world needs an update first");
        }
        const pcz_mesh *mesh = pcz_level_mesh(level, node->node);
        pcz_option kind;
        node->mesh = mesh && mesh->triangle_count && !mesh_deformation(mesh) ? mesh : NULL;
        node->moves = (mesh && mesh_deformation(mesh)) || pcz_level_is_hidden(level, node->node) ||
                      (pcz_level_property(level, node->node, "classname", &kind) == PCZ_OK &&
                       kind.string && strcmp(kind.string, "func_static") != 0);
        triangle_count += node->mesh ? mesh->triangle_count : 0;
    }
    if (triangle_count > PCZ_MAX_ZONING_TRIANGLES) {
        return FAIL(all->error, PCZ_ERROR_LIMIT,
                    "it has %.0f triangles, counting each instance; the limit for zoning is %u",
                    (double)triangle_count, PCZ_MAX_ZONING_TRIANGLES);
    }
    return array_reserve(&level->allocator, &all->triangles, triangle_count)
               ? mark_animated(all, indices)
               : FAIL_MEMORY(all->error);
}

static pcz_status add_triangles(scenery *all, uint32_t index, bool doubts_names) {
    scenery_node *node = &all->nodes[index];
    node->first_triangle = all->triangles.count;
    node->moves |= node->animated_by.bits != 0;
    const uint32_t mirrored = affine_determinant(&node->transform) < 0;
    for (uint32_t i = 0; node->mesh && i < node->mesh->surface_count; i++) {
        const pcz_surface *surface = &node->mesh->surfaces[i];
        pcz_triangle made = {
            .flags = (is_see_through(surface, doubts_names) ? PCZ_TRIANGLE_NO_WALL : 0u) |
                     (surface->material->double_sided ? PCZ_TRIANGLE_DOUBLE_SIDED : 0u)};
        for (uint32_t k = 0; k < surface->triangle_count; k++) {
            for (uint32_t c = 0; c < 3; c++) {
                made.corners[mirrored ? 2 - c : c] =
                    affine_point(&node->transform, surface_corner(surface, k, c));
            }
            if (!vec_is_valid(made.corners[0]) || !vec_is_valid(made.corners[1]) ||
                !vec_is_valid(made.corners[2])) {
                made = (pcz_triangle){.flags = made.flags}; /* beyond all zones, and all eyes */
            }
            array_put(&all->triangles, made);
        }
        if ((made.flags & PCZ_TRIANGLE_NO_WALL) &&
            surface->material->alpha_mode != PCZ_ALPHA_MASK && !node->moves) {
            TRY(leaves_try_pane(all, surface->triangle_count));
        }
    }
    TRY(node->mesh ? leaves_try_node(all, index) : PCZ_OK);
    /* What some views leave out cannot be trusted to hide anything. */
    const bool is_wall = !node->moves && !node->is_door && node->desc.mask == UINT32_MAX;
    for (uint32_t i = node->first_triangle; !is_wall && i < all->triangles.count; i++) {
        all->triangles.items[i].flags |= PCZ_TRIANGLE_NO_WALL;
    }
    return PCZ_OK;
}

/* The default zone's terrain, roughly, wherever there are meshes. */
static pcz_status add_ground(scenery *all) {
    const pcz_world *world = all->level->world;
    const pcz_zone zone = pcz_world_default_zone(world);
    pcz_box box = box_nothing(), ground;
    for (uint32_t i = 0; i < all->triangles.count; i++) {
        box = box_union(box, points_bounds(all->triangles.items[i].corners, 3));
    }
    if (box_is_empty(&box) || pcz_zone_geometry_bounds(world, zone, &ground) != PCZ_OK) {
        return PCZ_OK;
    }
    const pcz_vec3 step = vec_scale(box_half_size(&box), 2.0 / GROUND_STEPS);
    for (uint32_t i = 0; i < GROUND_STEPS * GROUND_STEPS; i++) {
        pcz_ground at[4];
        uint32_t found = 0;
        for (uint32_t k = 0; k < 4; k++) {
            const uint32_t column = i % GROUND_STEPS + k % 2, row = i / GROUND_STEPS + k / 2;
            const pcz_vec3 point = {box.min.x + step.x * column, 0, box.min.z + step.z * row};
            found += pcz_zone_ground(world, zone, point, &at[found]) == PCZ_OK;
        }
        for (uint32_t k = 2; k < found; k++) {
            const pcz_triangle made = {{at[k - 2].position, at[k - 1].position, at[k].position},
                                       PCZ_TRIANGLE_NO_WALL | PCZ_TRIANGLE_OUTDOORS};
            if (!array_push(&all->level->allocator, &all->triangles, made)) {
                return FAIL_MEMORY(all->error);
            }
        }
    }
    return PCZ_OK;
}

pcz_status scenery_gather(const pcz_level *level, bool doubts_names, scenery *out,
                          pcz_error *error) {
    *out = (scenery){.level = level, .error = error, .memory.allocator = level->allocator};
    key_map indices = {0};
    const pcz_status status = list_nodes(out, &indices);
    key_map_release(&level->allocator, &indices);
    TRY(status);
    for (uint32_t i = 0; i < out->node_count; i++) {
        TRY(add_triangles(out, i, doubts_names));
    }
    return add_ground(out);
}

void scenery_release(scenery *all) {
    array_release(&all->memory.allocator, &all->triangles);
    array_release(&all->memory.allocator, &all->doorways);
    array_release(&all->memory.allocator, &all->doors);
    arena_clear(&all->memory);
}

static bool report_to_level(void *progress, const char *stage, double done) {
    const pcz_progress *theirs = progress;
    theirs->report(theirs->user, stage, done);
    return true;
}

pcz_zoning_desc scenery_describe(const scenery *all, const pcz_zoning_options *options) {
    const pcz_level *level = all->level;
    pcz_zoning_desc desc = {.triangles = all->triangles.items,
                            .triangle_count = all->triangles.count,
                            .doorways = all->doorways.items,
                            .doorway_count = all->doorways.count,
                            .up = pcz_level_up(level),
                            .world = level->world,
                            .allocator = level->allocator,
                            .options = options ? *options : (pcz_zoning_options){0}};
    if (!desc.options.progress && level->progress.report) {
        desc.options.progress = report_to_level;
        desc.options.user = (void *)&level->progress;
    }
    return desc;
}

pcz_status pcz_level_find_leaks(const pcz_level *level, const pcz_zoning_options *options,
                                pcz_zoning **out, pcz_error *error) {
    if (!level || !out) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "it needs a level and somewhere to answer");
    }
    *out = NULL;
    scenery all = {.level = level};
    const bool has_rooms = pcz_world_zones(level->world, NULL, 0) > 1;
    pcz_status status = has_rooms ? scenery_gather(level, false, &all, error) : PCZ_OK;
    if (status == PCZ_OK) {
        const pcz_zoning_desc desc = scenery_describe(&all, options);
        status = pcz_zoning_find_leaks(&desc, out, error);
    }
    scenery_release(&all);
    return status;
}
