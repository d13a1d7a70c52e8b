/* Finds which nodes are rooms, bounds and portals, and then runs the other steps. */
#include "io/rooms/rooms.h"

#include "io/rooms/survey.h"

static pcz_status add_target(room_survey *s, const char *name, uint32_t index) {
    if (!name || !name_map_reserve(&s->doc->scratch.allocator, &s->targets)) {
        return FAIL_MEMORY(s->doc->error);
    }
    if (name_map_find(&s->targets, name) == NONE) {
        name_map_put(&s->targets, name, index);
    }
    return PCZ_OK;
}

/* Exact names go in first, so that no looser spelling of another room's takes their place. */
static pcz_status list_targets(room_survey *s) {
    arena *scratch = &s->doc->scratch;
    for (uint32_t i = 0; i < s->rooms.count; i++) {
        TRY(add_target(s, room_name(s, i), i));
    }
    for (uint32_t i = 0; i < s->rooms.count; i++) {
        const span name = span_of(room_name(s, i));
        const uint32_t node = s->rooms.items[i].node;
        TRY(add_target(s, span_to_lower(scratch, name), i));
        TRY(add_target(s, span_to_lower(scratch, stem_without_note(name)), i));
        if (node != NONE) {
            TRY(add_target(s, span_to_lower(scratch, span_of(s->doc->nodes.items[node].name)), i));
        }
    }
    return PCZ_OK;
}

pcz_status survey_find_target(room_survey *s, uint32_t node, bool *named, uint32_t *out) {
    const span stem = stem_without_note(s->names[node].stem);
    const char *exact = arena_text(&s->doc->scratch, stem.bytes, stem.size);
    const char *lower = span_to_lower(&s->doc->scratch, stem);
    if (!exact || !lower) {
        return FAIL_MEMORY(s->doc->error);
    }
    *named = stem.size > 0;
    *out = *named ? name_map_find(&s->targets, exact) : NONE;
    *out = *named && *out == NONE ? name_map_find(&s->targets, lower) : *out;
    return PCZ_OK;
}

pcz_status survey_find_node(room_survey *s, const char *name, uint32_t *out) {
    for (uint32_t i = s->node_names.table.count; i < s->doc->nodes.count; i++) {
        if (!name_map_reserve(&s->doc->scratch.allocator, &s->node_names)) {
            return FAIL_MEMORY(s->doc->error);
        }
        name_map_put(&s->node_names, s->doc->nodes.items[i].name, i);
    }
    *out = name_map_find(&s->node_names, name);
    return PCZ_OK;
}

static pcz_status add_room(room_survey *s, uint32_t node) {
    const surveyed_room added = {.node = node,
                                 .first_mesh = NONE,
                                 .door_top = -INFINITY,
                                 .box = box_nothing(),
                                 .ground = box_nothing()};
    return array_push(&s->doc->scratch.allocator, &s->rooms, added) ? PCZ_OK
                                                                    : FAIL_MEMORY(s->doc->error);
}

static pcz_status read_settings(room_survey *s, uint32_t node, pcz_zone_desc *desc) {
    bool sky = desc->flags & PCZ_ZONE_SKY;
    double priority = desc->priority;
    TRY(property_text(s, node, "pcz_type", &desc->type));
    TRY(property_flag(s, node, "pcz_sky", &sky));
    TRY(property_number(s, node, "pcz_priority", INT32_MIN, INT32_MAX, &priority));
    TRY(property_color(s, node, "pcz_ambient", &desc->air.ambient));
    TRY(property_color(s, node, "pcz_fog_color", &desc->air.fog_color));
    TRY(property_number(s, node, "pcz_fog", 0, 1, &desc->air.fog_density));
    desc->flags = sky ? PCZ_ZONE_SKY : 0;
    desc->priority = (int32_t)round(priority);
    return PCZ_OK;
}

/* A room takes the settings of the nearest group above it, and then its own. */
static pcz_status make_room(room_survey *s, uint32_t node, const node_name *name, uint32_t group) {
    document *doc = s->doc;
    if (span_is(name->stem, "default") && name->copy_mark.size == 0) {
        pcz_zone_desc *outside = &doc->zones.items[DEFAULT_ZONE].desc;
        s->nodes[node].room = DEFAULT_ZONE;
        doc->outdoors = OUTDOORS_WHOLE;
        outside->flags = PCZ_ZONE_SKY;
        return read_settings(s, node, outside);
    }
    const char *wanted =
        name->stem.size == 0
            ? doc->nodes.items[node].name
            : arena_format(&doc->scratch, "%.*s%.*s", (int)name->stem.size, name->stem.bytes,
                           (int)name->copy_mark.size, name->copy_mark.bytes);
    doc_zone zone = doc_zone_named(document_unique_name(doc, &s->zone_names, wanted));
    if (!zone.desc.name) {
        return FAIL_MEMORY(doc->error);
    }
    TRY(group == NONE ? PCZ_OK : read_settings(s, group, &zone.desc));
    TRY(read_settings(s, node, &zone.desc));
    s->nodes[node].room = s->rooms.count;
    TRY(add_room(s, node));
    return DOCUMENT_ADD(doc, zones, zone);
}

static bool has_children(const document *doc, uint32_t node) {
    return node + 1 < doc->nodes.count && doc->nodes.items[node + 1].parent == node;
}

/* What grows from a scale of zero, as a shutter does, is surveyed at the largest that it becomes.
 */
static pcz_vec3 *find_grown_scales(document *doc) {
    pcz_vec3 *scales = ARENA_NEW(&doc->scratch, pcz_vec3, doc->nodes.count);
    for (uint32_t i = 0; scales && i < doc->nodes.count; i++) {
        scales[i] = doc->nodes.items[i].desc.scale;
    }
    for (uint32_t i = 0; scales && i < doc->animations.count; i++) {
        const doc_animation *played = &doc->animations.items[i];
        for (const doc_channel *c = played->channels; c < played->channels + played->channel_count;
             c++) {
            const pcz_vec3 rest = vec_abs(doc->nodes.items[c->node].desc.scale);
            const bool is_flat = lesser(lesser(rest.x, rest.y), rest.z) < 1e-4;
            for (uint32_t k = 0;
                 is_flat && c->keys.property == PCZ_KEYED_SCALE && k < c->keys.count; k++) {
                double v[4] = {0};
                pcz_keys_sample(&c->keys, c->keys.times[k], v);
                pcz_vec3 *best = &scales[c->node];
                *best = fabs(v[0] * v[1] * v[2]) > fabs(best->x * best->y * best->z)
                            ? (pcz_vec3){v[0], v[1], v[2]}
                            : *best;
            }
        }
    }
    return scales;
}

static pcz_status find_rooms(room_survey *s) {
    document *doc = s->doc;
    s->nodes = ARENA_NEW(&doc->scratch, surveyed_node, doc->nodes.count);
    uint32_t *groups = ARENA_NEW(&doc->scratch, uint32_t, doc->nodes.count);
    const pcz_vec3 *scales = find_grown_scales(doc);
    if (!s->nodes || !groups || !scales) {
        return FAIL_MEMORY(doc->error);
    }
    for (uint32_t i = 0; i < doc->nodes.count; i++) {
        const doc_node *node = &doc->nodes.items[i];
        const node_name name = s->names[i];
        surveyed_node *own = &s->nodes[i];
        *own = (surveyed_node){
            affine_make(node->desc.position, quat_unit(node->desc.rotation), scales[i]),
            .role = name.role, .room = NONE, .next_in_room = NONE};
        groups[i] = name.role == ROLE_GROUP ? i
                    : node->parent == NONE  ? NONE
                                            : groups[node->parent];
        if (node->parent != NONE) {
            own->transform = affine_compose(&s->nodes[node->parent].transform, &own->transform);
            own->room = s->nodes[node->parent].room;
        }
        own->is_hidden =
            node->is_invisible || (node->parent != NONE && s->nodes[node->parent].is_hidden);
        own->box = affine_box(&own->transform, &node->desc.bounds);
        if (name.role == ROLE_ROOM && name.by_prefix && node->mesh && !has_children(doc, i)) {
            own->role = ROLE_PLAIN; /* a prop such as "room_divider" */
        } else if (name.role == ROLE_ROOM) {
            s->has_rooms = true;
            TRY(make_room(s, i, &name, groups[i]));
            TRY(room_read_ground(s, i, groups[i]));
        }
    }
    for (uint32_t i = 0; i < doc->portals.count; i++) {
        if (doc->portals.items[i].node != NONE) {
            s->nodes[doc->portals.items[i].node].has_saved_portal = true;
        }
    }
    return PCZ_OK;
}

/* An old spelling counts in a room that has one too, or when it plainly means what it says. */
static pcz_status prefix_is_meant(room_survey *s, uint32_t node, bool *out) {
    const surveyed_node *own = &s->nodes[node];
    const uint32_t owner = own->room < s->rooms.count ? s->rooms.items[own->room].node : NONE;
    *out = owner != NONE && s->names[owner].by_prefix;
    if (own->role == ROLE_BOUND) {
        *out = *out || (owner != NONE && s->doc->nodes.items[node].parent == owner);
        return PCZ_OK;
    }
    bool named = false;
    uint32_t target = NONE;
    TRY(survey_find_target(s, node, &named, &target));
    *out = *out || (s->has_rooms && (!named || target != NONE));
    return PCZ_OK;
}

/* Makes plain a node that is named as a portal or a bound but cannot be one. */
static pcz_status confirm_role(room_survey *s, uint32_t index, bool has_warps) {
    const doc_node *node = &s->doc->nodes.items[index];
    surveyed_node *own = &s->nodes[index];
    const bool is_portal = own->role == ROLE_PORTAL;
    bool meant = true, occludes = false;
    TRY(s->names[index].by_prefix ? prefix_is_meant(s, index, &meant) : PCZ_OK);
    TRY(is_portal ? property_flag(s, index, "pcz_occluder", &occludes) : PCZ_OK);
    const bool is_usable = is_portal ? s->rooms.count > 1 || has_warps || occludes
                                     : own->room != NONE && own->room != DEFAULT_ZONE;
    if (meant && node->mesh && is_usable) {
        return PCZ_OK;
    }
    own->role = ROLE_PLAIN;
    if (!meant) {
        return PCZ_OK;
    }
    return WARN(s, is_portal ? "unusable-portal" : "unusable-bound", node->name, "%s",
                !node->mesh ? "it has no faces, so it does nothing; make it a mesh"
                : is_portal ? "the level has no rooms, so it is drawn as an ordinary mesh; put it "
                              "under an Empty named NAME-room"
                            : "it is in no room, so it is drawn as an ordinary mesh; put it under "
                              "its room");
}

/* Mirrors and teleporters need no rooms. */
static bool finds_a_warp(const room_survey *s) {
    for (uint32_t i = 0; i < s->doc->nodes.count; i++) {
        if (s->nodes[i].role == ROLE_PORTAL &&
            (property_is_given(s, i, "pcz_mirror") || property_is_given(s, i, "pcz_warp"))) {
            return true;
        }
    }
    return false;
}

static pcz_status sort_out_nodes(room_survey *s) {
    document *doc = s->doc;
    const bool has_warps = finds_a_warp(s);
    for (uint32_t i = 0; i < doc->nodes.count; i++) {
        const doc_node *node = &doc->nodes.items[i];
        const surveyed_node *own = &s->nodes[i];
        TRY(own->role == ROLE_PORTAL || own->role == ROLE_BOUND ? confirm_role(s, i, has_warps)
                                                                : PCZ_OK);
        TRY(properties_check_names(s, i));
        const span mark = own->role == ROLE_PLAIN ? (span){0} : s->names[i].copy_mark;
        if (mark.size > 0 && mark.bytes[0] == '.') {
            TRY(document_report(doc, PCZ_LOG_INFO, "copied-name", node->name,
                                "its name is read as if the \"%.*s\" were not there",
                                (int)mark.size, mark.bytes));
        }
    }
    for (uint32_t i = doc->nodes.count; i-- > 0;) {
        surveyed_node *own = &s->nodes[i];
        if (doc->nodes.items[i].mesh && own->room < s->rooms.count) {
            own->next_in_room = s->rooms.items[own->room].first_mesh;
            s->rooms.items[own->room].first_mesh = i;
        }
    }
    return PCZ_OK;
}

static void decide_sky(document *doc) {
    bool claimed = false;
    for (uint32_t i = DEFAULT_ZONE + 1; i < doc->zones.count; i++) {
        claimed = claimed || doc->zones.items[i].desc.flags & PCZ_ZONE_SKY;
    }
    if (!claimed && doc->outdoors == OUTDOORS_UNTOUCHED) {
        doc->outdoors = OUTDOORS_SKY;
    }
}

static pcz_box mesh_box(const void *user, uint32_t index) {
    const room_survey *s = user;
    return s->doc->nodes.items[index].mesh ? s->nodes[index].box : box_nothing();
}

static pcz_status index_meshes(room_survey *s) {
    s->movers = document_find_movers(s->doc);
    return s->movers &&
                   arena_tree(&s->doc->scratch, s->doc->nodes.count, mesh_box, s, &s->mesh_boxes)
               ? PCZ_OK
               : FAIL_MEMORY(s->doc->error);
}

static bool has_own_extras(const json_t *rest) {
    const char *key = NULL;
    json_t *value = NULL, *extras = json_object_get(rest, "extras");
    json_object_foreach(extras, key, value) {
        if (!span_starts_with(span_of(key), "pcz_")) {
            return true;
        }
    }
    return (extras && !json_is_object(extras)) || json_object_get(rest, "extensions");
}

/* Of a portal or a bound, whose shape is now in the world. */
static pcz_status drop_mesh(document *doc, doc_node *node) {
    const mesh_details *details = mesh_details_of(node->mesh);
    bool has_extras = has_own_extras(details->rest);
    for (uint32_t i = 0; i < details->primitive_count; i++) {
        has_extras = has_extras || has_own_extras(details->primitives[i].rest);
    }
    doc_node_set_mesh(node, NULL);
    return has_extras ? document_report(doc, PCZ_LOG_INFO, "not-kept", node->name,
                                        "saving keeps only the shape of its mesh, and not that "
                                        "mesh's extras or extensions; put them on the node")
                      : PCZ_OK;
}

static pcz_status interpret(room_survey *s) {
    document *doc = s->doc;
    for (uint32_t i = 0; i < doc->zones.count; i++) {
        TRY(document_unique_name(doc, &s->zone_names, room_name(s, i)) ? add_room(s, NONE)
                                                                       : FAIL_MEMORY(doc->error));
    }
    TRY(rooms_read_names(s));
    TRY(find_rooms(s));
    TRY(list_targets(s));
    TRY(sort_out_nodes(s));
    TRY(s->has_rooms ? index_meshes(s) : PCZ_OK);
    TRY(rooms_find_strays(s));
    TRY(rooms_find_volumes(s));
    rooms_find_homes(s);
    rooms_find_outer_walls(s);
    TRY(rooms_add_portals(s));
    decide_sky(doc);
    for (uint32_t i = 0; i < doc->nodes.count; i++) {
        if (s->nodes[i].role == ROLE_PORTAL || s->nodes[i].role == ROLE_BOUND) {
            TRY(drop_mesh(doc, &doc->nodes.items[i]));
        }
    }
    return PCZ_OK;
}

pcz_status rooms_interpret(document *doc, const char *path) {
    room_survey s = {.doc = doc, .path = path};
    const pcz_status status = interpret(&s);
    array_release(&doc->scratch.allocator, &s.rooms);
    name_map_release(&doc->scratch.allocator, &s.zone_names);
    name_map_release(&doc->scratch.allocator, &s.targets);
    name_map_release(&doc->scratch.allocator, &s.node_names);
    return status;
}
