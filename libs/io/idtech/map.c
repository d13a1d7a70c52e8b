/* Reads the entities of a .map. Each becomes a node, with its keys as properties. Brushes are
 * passed over, since the .proc has them compiled. */
#include "io/idtech/entity.h"

#define EYE_HEIGHT 68.0

uint32_t map_zone_meeting(const map_reader *r, pcz_box box) {
    uint32_t count = 0;
    for (r->pending[count++] = 0; count > 0;) {
        const pcz_branch *branch = &r->proc->branches[r->pending[--count]];
        const double distance = plane_distance(&branch->plane, box_center(&box));
        const double reach = box_reach(box, branch->plane.normal);
        const int32_t children[] = {distance + reach > 0 ? branch->front : 0,
                                    distance - reach <= 0 ? branch->back : 0};
        for (uint32_t i = 0; i < 2; i++) {
            if (children[i] < 0) {
                return zone_of_area(-1 - children[i]);
            }
            if (children[i] > 0) {
                r->pending[count++] = (uint32_t)children[i];
            }
        }
    }
    return NONE;
}

static pcz_transform transform_of(const doc_node *node) {
    return node_desc_transform(&node->desc);
}

/* Editors leave many an origin on a floor or in a wall. Those are anchored in the nearest area. */
void map_find_home(const map_reader *r, doc_node *node) {
    const pcz_transform transform = transform_of(node);
    const pcz_vec3 point = affine_point(&transform, node->desc.tracking_point);
    node->home = map_zone_meeting(r, (pcz_box){point, point});
    for (int power = 0; node->home == NONE && power < 20; power++) {
        node->home = map_zone_meeting(r, box_grown((pcz_box){point, point}, ldexp(1, power)));
        node->desc.flags |= PCZ_NODE_ANCHORED;
    }
}

static pcz_status read_transform(const map_reader *r, pcz_node_desc *desc) {
    pcz_transform axes;
    TRY(entity_axes(r, "rotation", !entity_slides_by_angle(r), &axes));
    pcz_vec3 scale;
    transform_split(&axes, &desc->rotation, &scale);
    if (vec_length(vec_sub(scale, desc->scale)) > 1e-4) {
        desc->scale = scale_made_usable(scale);
    }
    return entity_vector(r, "origin", &desc->position);
}

static pcz_status find_model(const map_reader *r, const char *name, const pcz_mesh **out) {
    const char *model = entity_text(r, "model");
    const char *key = span_to_lower(&r->doc->scratch, span_of(model ? model : name));
    if (!key) {
        return FAIL_MEMORY(r->doc->error);
    }
    const uint32_t index = name_map_find(&r->proc->model_names, key);
    *out = index == NONE ? NULL : r->proc->models.items[index];
    return PCZ_OK;
}

static pcz_status add_player_start(map_reader *r, doc_node *node, bool single_player) {
    document *doc = r->doc;
    node->desc.rotation = quat_looking(transform_of(node).x, UP);
    node->desc.position.z += EYE_HEIGHT;
    const doc_camera camera = {doc->nodes.count, {.z_near = 1}};
    TRY(DOCUMENT_ADD(doc, cameras, camera));
    if (single_player) {
        doc_camera *slot = &doc->cameras.items[r->start_count++];
        memmove(slot + 1, slot, (doc->cameras.count - r->start_count) * sizeof camera);
        *slot = camera;
    }
    return PCZ_OK;
}

static pcz_status add_entity(map_reader *r) {
    document *doc = r->doc;
    const span kind = span_of(entity_text(r, "classname") ? entity_text(r, "classname") : "");
    if (span_is(kind, "worldspawn")) {
        return PCZ_OK;
    }
    const char *given = entity_text(r, "name");
    const char *name = given && *given ? arena_copy_text(&doc->scratch, given)
                                       : arena_format(&doc->scratch, "entity%u", r->entity);
    doc_node node = doc_node_named(document_unique_name(doc, &doc->node_names, name));
    if (!node.name) {
        return FAIL_MEMORY(doc->error);
    }
    TRY(read_transform(r, &node.desc));
    TRY(find_model(r, name, &node.mesh));
    doc_node_set_mesh(&node, node.mesh);
    node.desc.flags = node.mesh ? PCZ_NODE_VISITS_BY_VOLUME : 0;
    node.desc.mask = entity_flag(r, "hide") ? 0 : node.desc.mask;
    const uint32_t index = doc->nodes.count;
    if (span_is(kind, "light") || entity_text(r, "light_radius") ||
        entity_text(r, "light_target")) {
        TRY(entity_add_light(r, node));
    } else {
        if (span_is(kind, "info_player_start") || span_is(kind, "info_player_deathmatch")) {
            TRY(add_player_start(r, &node, span_is(kind, "info_player_start")));
        } else if (node.mesh && span_contains(kind, "door") && !span_contains(kind, "handle")) {
            TRY(entity_hang_door(r, &node));
        }
        map_find_home(r, &node);
        TRY(DOCUMENT_ADD(doc, nodes, node));
    }
    doc->nodes.items[index].properties = json_incref(r->keys);
    return PCZ_OK;
}

static pcz_status read_pair(map_reader *r) {
    arena *scratch = &r->doc->scratch;
    span key = {0}, value = {0};
    TRY(tokens_string(&r->in, "a key in quotes, a brush or \"}\"", &key));
    TRY(tokens_string(&r->in, "a value in quotes", &value));
    const char *name = span_to_utf8(scratch, key);
    const char *lower = name ? span_to_lower(scratch, span_of(name)) : NULL;
    const char *text = span_to_utf8(scratch, value);
    if (!lower || !text || json_object_set_new(r->keys, lower, json_string(text)) != 0) {
        return FAIL_MEMORY(r->doc->error);
    }
    return PCZ_OK;
}

static pcz_status read_entity(map_reader *r) {
    tokens *in = &r->in;
    tokens_enter(in, "the entity");
    TRY(tokens_mark(in, '{'));
    while (!tokens_at(in, '}')) {
        if (tokens_at(in, '{')) {
            TRY(tokens_advance(in));
            TRY(tokens_skip_block(in));
        } else {
            TRY(read_pair(r));
        }
    }
    TRY(add_entity(r));
    return tokens_advance(in);
}

pcz_status map_read(document *doc, span file, const proc_extras *extras, bool open_doors) {
    map_reader r = {.doc = doc, .proc = extras, .open_doors = open_doors};
    r.pending = ARENA_NEW(&doc->scratch, uint32_t, extras->branch_count + 1);
    r.held_open = ARENA_NEW(&doc->scratch, bool, doc->portals.count);
    if (!r.pending || !r.held_open ||
        !arena_tree(&doc->scratch, doc->portals.count, map_portal_box, doc, &r.portals)) {
        return FAIL_MEMORY(doc->error);
    }
    TRY(tokens_begin(&r.in, &doc->scratch, file, doc->error));
    if (r.in.kind == TOKEN_END) {
        return FAIL(doc->error, PCZ_ERROR_FORMAT, "the file is empty");
    }
    const size_t size = r.in.rest.size;
    if (span_is(r.in.text, "Version")) {
        int32_t version = 0;
        TRY(tokens_advance(&r.in));
        TRY(tokens_integer(&r.in, "the version", 1, 3, &version));
    }
    do {
        r.keys = json_object();
        const pcz_status status = r.keys ? read_entity(&r) : FAIL_MEMORY(doc->error);
        json_decref(r.keys);
        TRY(status);
        r.entity++;
        progress_report(&doc->progress, "reading entities", size - r.in.rest.size, size);
    } while (r.in.kind != TOKEN_END);
    return PCZ_OK;
}
