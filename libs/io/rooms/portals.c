/* Makes portals and occluders from meshes, and merges portals that were made twice. */
#include "io/rooms/survey.h"

enum { MAX_OUTLINED_TRIANGLES = 1 << 23 };

typedef struct opening {
    uint32_t node;
    doc_portal portal;
    outline shape;    /* no corners for a box or a sphere */
    const char *warp; /* the name of the portal that it leads out of */
    uint32_t index;   /* among the document's portals */
    bool merged;
} opening;

typedef ARRAY(opening) opening_array;

#define UNPLACED (NONE - 1) /* an exit that has been named, and not yet met */

/* The world wants them in the node's coordinates, anticlockwise from behind `shape`. */
static pcz_status set_corners(const room_survey *s, uint32_t node, const outline *shape,
                              doc_portal *portal) {
    const pcz_transform *transform = &s->nodes[node].transform;
    const pcz_transform back = affine_inverse(transform);
    pcz_vec3 *corners = ARENA_NEW(&s->doc->scratch, pcz_vec3, shape->count);
    if (!corners) {
        return FAIL_MEMORY(s->doc->error);
    }
    for (uint32_t i = 0; i < shape->count; i++) {
        corners[i] = affine_vector(&back, vec_sub(shape->corners[i], transform->origin));
    }
    if (affine_determinant(transform) > 0) {
        corners_reverse(corners, shape->count);
    }
    portal->desc.shape = (pcz_shape){.corners = corners, .corner_count = shape->count};
    return PCZ_OK;
}

static pcz_status report_no_area(room_survey *s, const char *name, const char *lack) {
    return document_report(s->doc, PCZ_LOG_ERROR, "unusable-portal", name,
                           "its mesh has no %s, so it was left out; give it some", lack);
}

static pcz_status find_outline(const room_survey *s, uint32_t node, outline_fit fit, outline *out) {
    const pcz_mesh *mesh = s->doc->nodes.items[node].mesh;
    return outline_find(&s->doc->scratch, mesh, &s->nodes[node].transform, fit, out)
               ? PCZ_OK
               : FAIL_MEMORY(s->doc->error);
}

static pcz_status shape_polygon(room_survey *s, opening *made, bool leads_on, passage *joined) {
    const doc_node *node = &s->doc->nodes.items[made->node];
    outline *shape = &made->shape;
    TRY(find_outline(s, made->node, OUTLINE_AROUND, shape));
    if (shape->count == 0) {
        return report_no_area(s, node->name, "area");
    }
    if (shape->bent) {
        TRY(WARN(s, "bent-portal", node->name,
                 "it is not flat, so it was flattened; make it a single flat face"));
    } else if (shape->concave) {
        TRY(WARN(s, "concave-portal", node->name,
                 "it is not convex, so its outline was filled in; split it into convex faces, "
                 "each an object of its own"));
    }
    TRY((leads_on ? link_opening : link_warp)(s, made->node, shape, joined));
    return set_corners(s, made->node, shape, &made->portal);
}

static pcz_status shape_solid(room_survey *s, opening *made, pcz_shape_kind kind, passage *joined) {
    const doc_node *node = &s->doc->nodes.items[made->node];
    const pcz_vec3 half = box_half_size(&node->mesh->bounds);
    if (kind == PCZ_SHAPE_BOX ? !(box_volume(node->mesh->bounds) > 0) : vec_is_zero(half)) {
        return report_no_area(s, node->name, "volume");
    }
    pcz_shape *shape = &made->portal.desc.shape;
    *shape = (pcz_shape){.kind = kind,
                         .center = box_center(&node->mesh->bounds),
                         .half_size = half,
                         .radius = greater(half.x, greater(half.y, half.z))};
    return link_solid(s, made->node, joined, &shape->inward);
}

static pcz_status read_kind(room_survey *s, uint32_t node, pcz_shape_kind *out) {
    const char *word = "polygon";
    TRY(property_text(s, node, "pcz_shape", &word));
    *out = span_is(span_of(word), "box")      ? PCZ_SHAPE_BOX
           : span_is(span_of(word), "sphere") ? PCZ_SHAPE_SPHERE
                                              : PCZ_SHAPE_POLYGON;
    return *out != PCZ_SHAPE_POLYGON || span_is(span_of(word), "polygon")
               ? PCZ_OK
               : WARN(s, "bad-property", s->doc->nodes.items[node].name,
                      "its pcz_shape is ignored; make it box or sphere");
}

/* A portal that names a solid leaf starts shut, unless it says otherwise. */
static pcz_status read_door(room_survey *s, uint32_t node, doc_portal *portal) {
    const char *name = NULL;
    TRY(property_text(s, node, "pcz_door", &name));
    if (!name) {
        return PCZ_OK;
    }
    TRY(survey_find_node(s, name, &portal->door));
    if (portal->door == NONE) {
        return WARN(s, "bad-property", portal->desc.name,
                    "its pcz_door is ignored; no node is named \"%s\"", name);
    }
    const pcz_mesh *leaf = s->doc->nodes.items[portal->door].mesh;
    portal->openness = !leaf || mesh_is_opaque(leaf) ? 0 : 1;
    return PCZ_OK;
}

/* Leaves the portal in no zone if its mesh is of no use. */
static pcz_status read_opening(room_survey *s, opening *made, bool is_exit) {
    const uint32_t node = made->node;
    bool one_way = false, mirror = false;
    pcz_shape_kind kind = PCZ_SHAPE_POLYGON;
    TRY(read_door(s, node, &made->portal));
    TRY(property_number(s, node, "pcz_open", 0, 1, &made->portal.openness));
    TRY(property_flag(s, node, "pcz_one_way", &one_way));
    TRY(property_flag(s, node, "pcz_mirror", &mirror));
    TRY(property_text(s, node, "pcz_warp", &made->warp));
    TRY(read_kind(s, node, &kind));
    const bool warps = mirror || made->warp || is_exit;
    if (warps && kind != PCZ_SHAPE_POLYGON) {
        kind = PCZ_SHAPE_POLYGON;
        TRY(WARN(s, "bad-property", made->portal.desc.name,
                 "its pcz_shape is ignored; a mirror or a teleporter is flat"));
    }
    passage joined = {NONE, NONE};
    TRY(kind == PCZ_SHAPE_POLYGON ? shape_polygon(s, made, !warps, &joined)
                                  : shape_solid(s, made, kind, &joined));
    made->portal.node = node;
    made->portal.zone = joined.from;
    made->portal.target = joined.to;
    made->portal.desc.flags = mirror                         ? PCZ_PORTAL_MIRROR
                              : one_way && joined.to != NONE ? PCZ_PORTAL_ONE_WAY
                                                             : 0;
    return PCZ_OK;
}

static pcz_status add_occluder(room_survey *s, uint32_t index) {
    const doc_node *node = &s->doc->nodes.items[index];
    outline shape;
    TRY(find_outline(s, index, OUTLINE_WITHIN, &shape));
    if (shape.count == 0) {
        return report_no_area(s, node->name, "area");
    }
    if (shape.concave) {
        TRY(WARN(s, "concave-occluder", node->name,
                 "its largest face has a hole or a notch, so only one triangle of it hides "
                 "anything; mark a convex mesh as the occluder"));
    }
    doc_portal portal =
        doc_portal_named(node->name, node->home == NONE ? DEFAULT_ZONE : node->home);
    portal.node = index;
    portal.desc.flags = PCZ_PORTAL_ANTI;
    TRY(set_corners(s, index, &shape, &portal));
    return DOCUMENT_ADD(s->doc, portals, portal);
}

/* Whether every corner of `first`, seen along the normal, is in `second` or nearly. */
static bool lies_over(const outline *first, const outline *second) {
    const double tolerance = 0.05 * sqrt(second->area);
    for (uint32_t i = 0; i < second->count; i++) {
        const pcz_vec3 edge = vec_sub(second->corners[(i + 1) % second->count], second->corners[i]);
        const pcz_vec3 inward = vec_unit(vec_cross(second->normal, edge));
        for (uint32_t c = 0; c < first->count; c++) {
            if (vec_dot(inward, vec_sub(first->corners[c], second->corners[i])) < -tolerance) {
                return false;
            }
        }
    }
    return true;
}

static bool can_merge(const opening *made) {
    return made->shape.count > 0 && made->portal.target != NONE && !made->portal.desc.flags &&
           !made->merged;
}

/* The halves of a doorway may stand on the two faces of a thick wall. */
static double twin_reach(const opening *made) {
    return 0.5 * sqrt(made->shape.area);
}

static bool are_twins(const opening *a, const opening *b) {
    const bool same_way = a->portal.zone == b->portal.zone && a->portal.target == b->portal.target;
    const bool opposed = a->portal.zone == b->portal.target && a->portal.target == b->portal.zone;
    return (same_way || opposed) &&
           vec_dot(a->shape.normal, b->shape.normal) * (opposed ? -1 : 1) > 0.98 &&
           vec_length(vec_sub(a->shape.center, b->shape.center)) <= twin_reach(a) &&
           lies_over(&a->shape, &b->shape) && lies_over(&b->shape, &a->shape);
}

static pcz_box middle_of(const void *user, uint32_t index) {
    const pcz_vec3 center = ((const opening_array *)user)->items[index].shape.center;
    return (pcz_box){center, center};
}

static pcz_status merge_twins_into(room_survey *s, opening_array *all, const static_tree *middles,
                                   uint32_t index) {
    opening *kept = &all->items[index];
    tree_search search;
    tree_search_begin(&search, middles, box_grown(middle_of(all, index), twin_reach(kept)));
    for (uint32_t other = 0; tree_search_next(&search, &other);) {
        opening *twin = &all->items[other];
        if (other > index && can_merge(twin) && are_twins(kept, twin)) {
            twin->merged = true;
            kept->portal.door = kept->portal.door == NONE ? twin->portal.door : kept->portal.door;
            kept->portal.openness = lesser(kept->portal.openness, twin->portal.openness);
            TRY(WARN(s, "duplicate-portal", twin->portal.desc.name,
                     "it is the same opening as \"%s\", so the two were merged; delete it, since "
                     "one portal serves both rooms",
                     kept->portal.desc.name));
        }
    }
    return PCZ_OK;
}

/* An exit need say nothing itself, so the entries are looked for first. */
static pcz_status find_exits(room_survey *s, name_map *exits) {
    for (uint32_t i = 0; i < s->doc->nodes.count; i++) {
        const char *name =
            s->nodes[i].role == ROLE_PORTAL ? property_peek_text(s, i, "pcz_warp") : NULL;
        if (name && !name_map_reserve(&s->doc->scratch.allocator, exits)) {
            return FAIL_MEMORY(s->doc->error);
        }
        if (name) {
            name_map_put(exits, name, UNPLACED);
        }
    }
    return PCZ_OK;
}

static pcz_status link_teleporter(room_survey *s, const opening *entry, const name_map *exits) {
    doc_portal *all = s->doc->portals.items;
    const uint32_t own = entry->index;
    const uint32_t other = name_map_find(exits, entry->warp);
    const char *fault = other >= UNPLACED                             ? "no portal has that name"
                        : other == own                                ? "that is itself"
                        : all[own].desc.flags | all[other].desc.flags ? "one of them is a mirror"
                        : all[own].warp == other                      ? NULL
                        : (all[own].warp & all[other].warp) != NONE
                            ? "one of them is part of another teleporter"
                            : NULL;
    if (fault) {
        return document_report(
            s->doc, PCZ_LOG_ERROR, "unlinked-portal", all[own].desc.name,
            "its pcz_warp names \"%s\", but %s; name a portal that is free to be its other end",
            entry->warp, fault);
    }
    all[own].warp = other;
    all[other].warp = own;
    all[own].openness = all[other].openness = lesser(all[own].openness, all[other].openness);
    return PCZ_OK;
}

/* Each node's outline is worked out anew, so a small file could otherwise ask for hours of work. */
static pcz_status limit_triangles(const room_survey *s) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < s->doc->nodes.count; i++) {
        const doc_node *node = &s->doc->nodes.items[i];
        if (node->mesh && !node->settled &&
            (s->nodes[i].role == ROLE_PORTAL || property_is_set(s, i, "pcz_occluder"))) {
            count += node->mesh->triangle_count;
        }
        if (count > MAX_OUTLINED_TRIANGLES) {
            return FAIL(s->doc->error, PCZ_ERROR_LIMIT,
                        "node \"%s\": a file's portals and occluders may together have at most %d "
                        "triangles; make them of simple faces",
                        node->name, MAX_OUTLINED_TRIANGLES);
        }
    }
    return PCZ_OK;
}

static pcz_status read_openings(room_survey *s, opening_array *all, const name_map *exits) {
    document *doc = s->doc;
    for (uint32_t i = 0; i < doc->nodes.count; i++) {
        const doc_node *node = &doc->nodes.items[i];
        bool occludes = false;
        TRY(node->mesh && !node->settled ? property_flag(s, i, "pcz_occluder", &occludes) : PCZ_OK);
        if (occludes) {
            TRY(add_occluder(s, i));
        } else if (s->nodes[i].role == ROLE_PORTAL) {
            opening made = {.node = i, .portal = doc_portal_named(node->name, NONE)};
            TRY(read_opening(s, &made, name_map_find(exits, node->name) != NONE));
            if (made.portal.zone != NONE && !array_push(&doc->scratch.allocator, all, made)) {
                return FAIL_MEMORY(doc->error);
            }
        }
    }
    return PCZ_OK;
}

/* A door may be opened or shut after its level was saved. The ends of a teleporter go together. */
static pcz_status reopen_saved_portals(room_survey *s) {
    doc_portal *all = s->doc->portals.items;
    for (uint32_t i = 0; i < s->doc->portals.count; i++) {
        if (all[i].node == NONE || !property_is_given(s, all[i].node, "pcz_open")) {
            continue;
        }
        TRY(property_number(s, all[i].node, "pcz_open", 0, 1, &all[i].openness));
        if (all[i].warp != NONE) {
            all[all[i].warp].openness = all[i].openness;
        }
    }
    return PCZ_OK;
}

static pcz_status add_openings(room_survey *s, opening_array *all, name_map *exits) {
    TRY(limit_triangles(s));
    TRY(reopen_saved_portals(s));
    TRY(find_exits(s, exits));
    TRY(read_openings(s, all, exits));
    static_tree middles;
    if (!arena_tree(&s->doc->scratch, all->count, middle_of, all, &middles)) {
        return FAIL_MEMORY(s->doc->error);
    }
    for (uint32_t i = 0; i < all->count; i++) {
        TRY(can_merge(&all->items[i]) ? merge_twins_into(s, all, &middles, i) : PCZ_OK);
        opening *made = &all->items[i];
        made->index = s->doc->portals.count;
        if (name_map_find(exits, made->portal.desc.name) != NONE) {
            name_map_put(exits, made->portal.desc.name, made->index);
        }
        TRY(made->merged ? PCZ_OK : DOCUMENT_ADD(s->doc, portals, made->portal));
    }
    for (uint32_t i = 0; i < all->count; i++) {
        TRY(all->items[i].warp ? link_teleporter(s, &all->items[i], exits) : PCZ_OK);
    }
    return PCZ_OK;
}

pcz_status rooms_add_portals(room_survey *s) {
    opening_array all = {0};
    name_map exits = {0};
    const pcz_status status = add_openings(s, &all, &exits);
    array_release(&s->doc->scratch.allocator, &all);
    name_map_release(&s->doc->scratch.allocator, &exits);
    return status;
}
