/* Describes a world, or a subtree of it, as a document. The order is one that building the
 * document keeps, so that a level saves to the same bytes after it is loaded again. */
#include "io/level/level.h"
#include "io/model/zone_options.h"

#include <string.h>

enum { STEADY_BITS = 47 }; /* of the 53 that a double has */

typedef struct capture {
    pcz_level *level;
    const pcz_world *world;
    document *doc;
    bool whole;
    node_array nodes;
    key_map node_indices, zone_indices;
    key_map skin_users; /* from a skin to the first node that has it */
} capture;

static pcz_status remember(capture *c, key_map *map, uint64_t bits, uint32_t index) {
    return key_map_add(&c->level->allocator, map, bits, index) ? PCZ_OK
                                                               : FAIL_MEMORY(c->doc->error);
}

static uint32_t node_index(const capture *c, pcz_node node) {
    return key_map_find(&c->node_indices, node.bits);
}

/* A zone that is not being copied joins the document as a reference to itself. */
static pcz_status zone_index(capture *c, pcz_zone zone, uint32_t *out) {
    *out = key_map_find(&c->zone_indices, zone.bits);
    if (*out != NONE || !zone.bits) {
        return PCZ_OK;
    }
    doc_zone reference = doc_zone_named(NULL);
    reference.existing = zone;
    *out = c->doc->zones.count;
    TRY(DOCUMENT_ADD(c->doc, zones, reference));
    return remember(c, &c->zone_indices, zone.bits, *out);
}

static bool carrier_is_copied(const capture *c, pcz_zone zone) {
    const uint32_t index = key_map_find(&c->zone_indices, zone.bits);
    return index != NONE && c->doc->zones.items[index].carrier != NONE;
}

static pcz_status list_subtree(capture *c, pcz_node root) {
    uint32_t next = c->nodes.count;
    TRY(level_list_subtree(c->level, root, &c->nodes));
    for (; next < c->nodes.count; next++) {
        TRY(remember(c, &c->node_indices, c->nodes.items[next].bits, next));
    }
    return PCZ_OK;
}

static pcz_status list_roots(capture *c) {
    const uint32_t count = pcz_world_nodes(c->world, NULL, 0);
    pcz_node *all = ARENA_NEW(&c->doc->scratch, pcz_node, count);
    if (!all) {
        return FAIL_MEMORY(c->doc->error);
    }
    pcz_world_nodes(c->world, all, count);
    for (uint32_t i = 0; i < count; i++) {
        pcz_node_desc desc;
        pcz_node_get(c->world, all[i], &desc);
        TRY(desc.parent.bits ? PCZ_OK : list_subtree(c, all[i]));
    }
    return PCZ_OK;
}

static pcz_status describe_content(const capture *c, pcz_zone zone, doc_zone *out) {
    uint32_t count = 0;
    pcz_zone_content(c->world, zone, NULL, 0, &count);
    pcz_node *handles = ARENA_NEW(&c->doc->scratch, pcz_node, count);
    uint32_t *nodes = ARENA_NEW(&c->doc->scratch, uint32_t, count);
    if (!handles || !nodes) {
        return FAIL_MEMORY(c->doc->error);
    }
    pcz_zone_content(c->world, zone, handles, count, &count);
    for (uint32_t i = 0; i < count; i++) {
        nodes[out->content_count] = node_index(c, handles[i]);
        out->content_count += nodes[out->content_count] != NONE;
    }
    out->content = nodes;
    return PCZ_OK;
}

static pcz_status describe_zone(const capture *c, pcz_zone zone, doc_zone *out) {
    arena *scratch = &c->doc->scratch;
    pcz_zone_desc *desc = &out->desc;
    pcz_zone_get(c->world, zone, desc);
    const stand_in *missing = level_stand_in(c->level, zone);
    if (missing) {
        desc->type = missing->wanted_type;
        desc->options = missing->options;
        desc->option_count = missing->option_count;
    } else if (desc->option_count > 0) {
        const uint32_t version = zone_type_info(c->doc, desc)->plugin_version;
        TRY(zone_set_option(
            c->doc, desc,
            (pcz_option){PCZ_OPTION_VERSION, PCZ_OPTION_INTEGER, .integer = version}));
    }
    TRY(describe_content(c, zone, out));
    out->carrier = node_index(c, desc->carrier);
    out->volume_node = node_index(c, desc->volume.node);
    return volume_copy_arrays(scratch, &desc->volume) &&
                   options_copy_into(scratch, &desc->options, desc->option_count)
               ? PCZ_OK
               : FAIL_MEMORY(c->doc->error);
}

static pcz_status capture_zones(capture *c) {
    document *doc = c->doc;
    const pcz_zone default_zone = pcz_world_default_zone(c->world);
    TRY(remember(c, &c->zone_indices, default_zone.bits, DEFAULT_ZONE));
    TRY(c->whole ? describe_zone(c, default_zone, &doc->zones.items[DEFAULT_ZONE]) : PCZ_OK);
    const uint32_t count = pcz_world_zones(c->world, NULL, 0);
    pcz_zone *all = ARENA_NEW(&doc->scratch, pcz_zone, count);
    if (!all) {
        return FAIL_MEMORY(doc->error);
    }
    pcz_world_zones(c->world, all, count);
    for (uint32_t i = 0; i < count; i++) {
        doc_zone zone = {0};
        pcz_zone_get(c->world, all[i], &zone.desc);
        const bool wanted = c->whole || node_index(c, zone.desc.carrier) != NONE ||
                            node_index(c, zone.desc.volume.node) != NONE;
        if (wanted && all[i].bits != default_zone.bits) {
            TRY(describe_zone(c, all[i], &zone));
            TRY(remember(c, &c->zone_indices, all[i].bits, doc->zones.count));
            TRY(DOCUMENT_ADD(doc, zones, zone));
        }
    }
    return PCZ_OK;
}

static double snapped(double value, double scale) {
    int exponent = 0;
    (void)frexp(scale, &exponent);
    return ldexp(round(ldexp(value, STEADY_BITS - exponent)), exponent - STEADY_BITS);
}

/* A world keeps a passenger relative to its carrier, so each trip through a file would change the
 * last bits of its position. Without those bits, it saves the same every time. */
static void steady_passenger(const capture *c, pcz_node_desc *desc) {
    pcz_zone_desc home;
    pcz_transform carrier;
    if (pcz_zone_get(c->world, desc->zone, &home) != PCZ_OK ||
        pcz_node_world_transform(c->world, home.carrier, &carrier) != PCZ_OK) {
        return;
    }
    const pcz_vec3 p = desc->position;
    /* The odd factor keeps round positions away from where the spacing changes. */
    const double scale = 1.0371 * (vec_length(carrier.origin) + vec_length(p));
    desc->position = (pcz_vec3){snapped(p.x, scale), snapped(p.y, scale), snapped(p.z, scale)};
    desc->rotation = rotation_steadied(desc->rotation);
}

/* A world rounds bounds outwards, which can take them past what it accepts. */
static pcz_vec3 within_limits(pcz_vec3 point) {
    double *const parts[] = {&point.x, &point.y, &point.z};
    for (size_t i = 0; i < 3; i++) {
        if (isfinite(*parts[i])) {
            *parts[i] = clamp(*parts[i], -PCZ_MAX_COORDINATE, PCZ_MAX_COORDINATE);
        }
    }
    return point;
}

static pcz_status need(const capture *c, assets *store) {
    return assets_need(c->doc->store, store) ? PCZ_OK : FAIL_MEMORY(c->doc->error);
}

static pcz_status capture_skin(capture *c, const level_skin *skin, doc_skin **out) {
    document *doc = c->doc;
    const uint32_t first = key_map_find(&c->skin_users, (uintptr_t)skin);
    if (first != NONE) {
        *out = doc->nodes.items[first].skin;
        return PCZ_OK;
    }
    const uint32_t count = skin->binding.joint_count;
    doc_skin made = {skin->binding, ARENA_NEW(&doc->scratch, uint32_t, count), skin->joints,
                     node_index(c, skin->skeleton), NULL};
    for (uint32_t i = 0; made.joints && i < count; i++) {
        made.joints[i] = node_index(c, skin->joints[i]);
    }
    *out = ARENA_COPY(&doc->scratch, &made, 1);
    TRY(made.joints && *out ? need(c, skin->binding.store) : FAIL_MEMORY(doc->error));
    return remember(c, &c->skin_users, (uintptr_t)skin, doc->nodes.count);
}

static bool has_own_weights(const node_entry *entry) {
    const mesh_details *mesh = entry->weights ? mesh_details_of(entry->mesh) : NULL;
    for (uint32_t i = 0; mesh && i < mesh->target_count; i++) {
        if (entry->weights[i] != (mesh->weights ? mesh->weights[i] : 0)) {
            return true;
        }
    }
    return false;
}

static pcz_status capture_entry(capture *c, const node_entry *entry, doc_node *node) {
    node->name = document_unique_name(c->doc, &c->doc->node_names, entry->name);
    node->made_up = entry->made_up;
    node->mesh = entry->mesh;
    node->details = entry->details;
    node->weights = has_own_weights(entry) ? entry->weights : NULL;
    node->is_invisible = entry->is_invisible;
    if (entry->is_hidden && node->desc.mask == PCZ_MASK_HIDDEN) {
        node->desc.mask = entry->shown_mask;
    }
    TRY(node->name ? PCZ_OK : FAIL_MEMORY(c->doc->error));
    TRY(entry->details && !c->whole ? need(c, entry->details->store) : PCZ_OK);
    return entry->skin ? capture_skin(c, entry->skin, &node->skin) : PCZ_OK;
}

static pcz_status capture_node(capture *c, pcz_node handle) {
    document *doc = c->doc;
    const node_entry *known = records_find(c->level, handle);
    doc_node node = {.settled = true};
    pcz_node_get(c->world, handle, &node.desc);
    node.desc.bounds =
        (pcz_box){within_limits(node.desc.bounds.min), within_limits(node.desc.bounds.max)};
    node.parent = node_index(c, node.desc.parent);
    if (c->whole && node.parent == NONE) {
        steady_passenger(c, &node.desc);
    }
    TRY(zone_index(c, node.desc.zone, &node.home));
    node.desc.zone = (pcz_zone){0};
    TRY(known ? capture_entry(c, known, &node) : PCZ_OK);
    TRY(DOCUMENT_ADD(doc, nodes, node));
    doc->nodes.items[doc->nodes.count - 1].properties =
        json_incref(known ? known->properties : NULL);
    return PCZ_OK;
}

/* After those that have names, so that none of them loses its own. */
static pcz_status name_the_rest(document *doc) {
    for (uint32_t i = 0; i < doc->nodes.count; i++) {
        doc_node *node = &doc->nodes.items[i];
        if (!node->name) {
            node->name = document_unique_name(doc, &doc->node_names,
                                              arena_format(&doc->scratch, "node%u", i));
        }
        TRY(node->name ? PCZ_OK : FAIL_MEMORY(doc->error));
    }
    return PCZ_OK;
}

static bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool is_wanted(const capture *c, const pcz_portal_info *info) {
    return c->whole || node_index(c, info->desc.node) != NONE ||
           (!info->desc.node.bits && carrier_is_copied(c, info->desc.zone));
}

static pcz_status add_portal(capture *c, doc_portal portal) {
    TRY(zone_index(c, portal.desc.zone, &portal.zone));
    TRY(zone_index(c, portal.desc.target, &portal.target));
    pcz_shape *shape = &portal.desc.shape;
    shape->corners = ARENA_COPY(&c->doc->scratch, shape->corners, shape->corner_count);
    return shape->corners ? DOCUMENT_ADD(c->doc, portals, portal) : FAIL_MEMORY(c->doc->error);
}

static doc_portal portal_of(const capture *c, pcz_portal handle, const pcz_portal_info *info,
                            uint32_t warp) {
    doc_portal portal = {.desc = info->desc,
                         .node = node_index(c, info->desc.node),
                         .openness = info->openness,
                         .door = NONE,
                         .warp = warp};
    const level_door *door = doors_find(c->level, handle, info->other_side);
    if (door) {
        portal.openness = door_is_free(c->level, door) ? door->least_openness : info->openness;
        portal.door = node_index(c, door->named_leaf);
    }
    /* Both are made with no target. */
    if (info->desc.flags & (PCZ_PORTAL_WARP | PCZ_PORTAL_MIRROR)) {
        portal.desc.flags &= ~(uint32_t)PCZ_PORTAL_WARP;
        portal.desc.target = (pcz_zone){0};
    }
    return portal;
}

/* An end that is copied without the other becomes a half. */
static pcz_status capture_teleporter(capture *c, const pcz_portal_info *near,
                                     const pcz_portal_info *far) {
    const uint32_t first = c->doc->portals.count;
    if (!is_wanted(c, far)) {
        return add_portal(c, portal_of(c, far->other_side, near, NONE));
    }
    TRY(near->is_first ? add_portal(c, portal_of(c, far->other_side, near, first + 1)) : PCZ_OK);
    return near->is_first ? add_portal(c, portal_of(c, near->other_side, far, first)) : PCZ_OK;
}

static pcz_status capture_portal(capture *c, pcz_portal handle) {
    pcz_portal_info info, far;
    pcz_portal_get(c->world, handle, &info);
    const bool linked = pcz_portal_get(c->world, info.other_side, &far) == PCZ_OK;
    if (!is_wanted(c, &info)) {
        return PCZ_OK;
    }
    if (linked && (info.desc.flags & PCZ_PORTAL_WARP)) {
        return capture_teleporter(c, &info, &far);
    }
    doc_portal portal = portal_of(c, handle, &info, NONE);
    if (linked) {
        portal.joined = far.desc.id != info.desc.id || !same_text(far.desc.name, info.desc.name);
        portal.far_name = portal.joined ? far.desc.name : NULL;
        portal.far_id = far.desc.id;
    }
    return linked && !info.is_first ? PCZ_OK : add_portal(c, portal);
}

static pcz_status capture_portals(capture *c) {
    const uint32_t count = pcz_world_portals(c->world, NULL, 0);
    pcz_portal *all = ARENA_NEW(&c->doc->scratch, pcz_portal, count);
    if (!all) {
        return FAIL_MEMORY(c->doc->error);
    }
    pcz_world_portals(c->world, all, count);
    for (uint32_t i = 0; i < count; i++) {
        TRY(capture_portal(c, all[i]));
    }
    return PCZ_OK;
}

static pcz_status capture_lights(const capture *c) {
    const uint32_t count = pcz_world_lights(c->world, NULL, 0);
    pcz_light *all = ARENA_NEW(&c->doc->scratch, pcz_light, count);
    if (!all) {
        return FAIL_MEMORY(c->doc->error);
    }
    pcz_world_lights(c->world, all, count);
    for (uint32_t i = 0; i < count; i++) {
        doc_light light;
        pcz_light_get(c->world, all[i], &light.desc);
        light.node = node_index(c, light.desc.node);
        const node_entry *entry = records_find(c->level, light.desc.node);
        if (entry && entry->is_hidden && entry->light.bits == all[i].bits) {
            light.desc.strength = entry->shown_strength;
        }
        TRY(light.node == NONE ? PCZ_OK : DOCUMENT_ADD(c->doc, lights, light));
    }
    return PCZ_OK;
}

static pcz_status capture_cameras(const capture *c) {
    for (uint32_t i = 0; i < c->level->cameras.count; i++) {
        const pcz_camera *lens = &c->level->cameras.items[i];
        const doc_camera camera = {node_index(c, lens->node), *lens};
        TRY(camera.node == NONE ? PCZ_OK : DOCUMENT_ADD(c->doc, cameras, camera));
    }
    return PCZ_OK;
}

/* A copy needs keys of its own, since the original's part may be unloaded first. */
static pcz_status capture_animation(const capture *c, const level_animation *played) {
    document *doc = c->doc;
    const doc_animation *original = &played->content;
    doc_animation copy = *original;
    copy.channels = ARENA_NEW(&doc->scratch, doc_channel, original->channel_count);
    copy.tracks = ARENA_NEW(&doc->scratch, doc_track, original->track_count);
    copy.channel_count = copy.track_count = 0;
    if (!copy.channels || !copy.tracks) {
        return FAIL_MEMORY(doc->error);
    }
    for (uint32_t i = 0; i < original->channel_count; i++) {
        doc_channel channel = original->channels[i];
        channel.node = node_index(c, played->nodes[channel.node]);
        if (channel.node != NONE) {
            TRY(c->whole || keyframes_copy(&doc->store->memory, &channel.keys)
                    ? PCZ_OK
                    : FAIL_MEMORY(doc->error));
            copy.channels[copy.channel_count++] = channel;
        }
    }
    for (uint32_t i = 0; i < original->track_count; i++) {
        doc_track track = original->tracks[i];
        track.node = track.node == NONE ? NONE : node_index(c, played->nodes[track.node]);
        if (track.kind == TRACK_MATERIAL ? c->whole : track.node != NONE) {
            copy.tracks[copy.track_count++] = track;
        }
    }
    if (copy.channel_count + copy.track_count == 0) {
        return PCZ_OK;
    }
    TRY(copy.rest || copy.track_count ? need(c, copy.store) : PCZ_OK);
    return DOCUMENT_ADD(doc, animations, copy);
}

static pcz_status capture_all(capture *c, pcz_node root) {
    for (uint32_t i = 0; c->whole && i < c->level->parts.count; i++) {
        assets *store = c->level->parts.items[i].store;
        TRY(store->source ? need(c, store) : PCZ_OK);
    }
    TRY(c->whole ? list_roots(c) : list_subtree(c, root));
    TRY(capture_zones(c));
    for (uint32_t i = 0; i < c->nodes.count; i++) {
        TRY(capture_node(c, c->nodes.items[i]));
    }
    TRY(name_the_rest(c->doc));
    TRY(capture_portals(c));
    TRY(capture_lights(c));
    for (uint32_t i = 0; i < c->level->animations.count; i++) {
        TRY(capture_animation(c, &c->level->animations.items[i]));
    }
    return capture_cameras(c);
}

pcz_status level_capture(pcz_level *level, pcz_node root, document *doc) {
    capture c = {.level = level, .world = level->world, .doc = doc, .whole = !root.bits};
    doc->z_up = level->z_up;
    doc->outdoors = c.whole ? OUTDOORS_WHOLE : OUTDOORS_UNTOUCHED;
    const pcz_status status = capture_all(&c, root);
    array_release(&level->allocator, &c.nodes);
    key_map_release(&level->allocator, &c.node_indices);
    key_map_release(&level->allocator, &c.zone_indices);
    key_map_release(&level->allocator, &c.skin_users);
    return status;
}
