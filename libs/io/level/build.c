/* Builds a document into a world. Until the last step, all that is done can be undone. */
#include "io/level/level.h"
#include "io/model/zone_options.h"

#include <string.h>

typedef struct builder {
    pcz_level *level;
    pcz_world *world;
    document *doc;
    const char *zone_type; /* that overrides the document's, or null */
    level_part made;
    pcz_zone *zones; /* of the document's zones, existing ones too */
} builder;

/* What the world refuses is a fault of the file's, not of the caller's arguments. */
static pcz_status blame(const builder *b, pcz_status status, const char *kind, const char *name) {
    if (status == PCZ_OK) {
        return PCZ_OK;
    }
    const char *cause = pcz_world_error(b->world);
    pcz_error quoted;
    message_set(&quoted, "%s '%.200s'", kind, name ? name : "");
    if (!name || strstr(cause, strcmp(kind, "zone") == 0 ? quoted.message : name)) {
        message_set(b->doc->error, "%s", cause);
    } else {
        message_set(b->doc->error, "%s \"%s\": %s", kind, name, cause);
    }
    return status == PCZ_ERROR_ARGUMENT ? PCZ_ERROR_FORMAT : status;
}

static pcz_node node_at(const builder *b, uint32_t index, pcz_node otherwise) {
    return index == NONE ? otherwise : b->made.nodes[index];
}

static pcz_zone zone_at(const builder *b, uint32_t index, pcz_zone otherwise) {
    return index == NONE ? otherwise : b->zones[index];
}

/* The high bits set it apart from those of other levels, even one that had the same address. */
static pcz_part new_part_handle(pcz_level *level) {
    const uint64_t own = (uintptr_t)level ^ pcz_world_default_zone(level->world).bits >> 24;
    return (pcz_part){(own * UINT64_C(0x9E3779B97F4A7C15) >> 33 << 32) + ++level->last_key};
}

static pcz_status allocate_part(builder *b) {
    const document *doc = b->doc;
    arena *memory = &doc->store->memory;
    b->zones = ARENA_NEW(&b->doc->scratch, pcz_zone, doc->zones.count);
    b->made = (level_part){.handle = new_part_handle(b->level),
                           .store = doc->store,
                           .nodes = ARENA_NEW(memory, pcz_node, doc->nodes.count),
                           .zones = ARENA_NEW(memory, pcz_zone, doc->zones.count),
                           .portals = ARENA_NEW(memory, pcz_portal, 2 * (size_t)doc->portals.count),
                           .stand_ins = ARENA_NEW(memory, stand_in, doc->zones.count),
                           .files = ARENA_COPY(memory, doc->files.items, doc->files.count),
                           .file_count = doc->files.count};
    const level_part *made = &b->made;
    pcz_level *level = b->level;
    const bool has_room =
        array_reserve(&level->allocator, &level->records, doc->nodes.count) &&
        key_map_reserve(&level->allocator, &level->records_by_node, doc->nodes.count);
    return has_room && b->zones && made->nodes && made->zones && made->portals && made->stand_ins &&
                   made->files
               ? PCZ_OK
               : FAIL_MEMORY(doc->error);
}

/* Files that are loaded side by side often share a name such as "Camera". */
static pcz_status choose_name(const builder *b, const char **name) {
    const char *wanted = *name;
    for (uint32_t repeat = 2; records_name_is_taken(b->level, *name); repeat++) {
        *name = arena_format(&b->doc->scratch, "%s#%u", wanted, repeat);
        if (!*name) {
            return FAIL_MEMORY(b->doc->error);
        }
    }
    if (strlen(*name) > PCZ_MAX_NAME) {
        return FAIL(b->doc->error, PCZ_ERROR_LIMIT,
                    "node \"%.60s...\": a name may have at most %u bytes", *name, PCZ_MAX_NAME);
    }
    return PCZ_OK;
}

static pcz_status build_node(builder *b, const doc_node *node) {
    pcz_node_desc desc = node->desc;
    desc.parent = node_at(b, node->parent, desc.parent);
    node_entry added = {.name = node->name,
                        .mesh = node->mesh,
                        .properties = node->properties,
                        .part = b->made.handle,
                        .details = node->details,
                        .is_invisible = node->is_invisible};
    TRY(choose_name(b, &added.name));
    added.made_up = added.name == node->name ? node->made_up : 0;
    TRY(blame(b, pcz_node_create(b->world, &desc, &added.node), "node", node->name));
    b->made.nodes[b->made.node_count++] = added.node;
    if (desc.mask == 0) {
        TRY(blame(b, pcz_node_set_mask(b->world, added.node, 0), "node", node->name));
    }
    if (node->mesh && b->level->makes_blockers) {
        TRY(level_give_blocker(b->level, added.node, node->mesh));
    }
    return records_add(b->level, added);
}

static const char *default_zone_type(const builder *b) {
    pcz_zone_desc desc = {0};
    pcz_zone_get(b->world, pcz_world_default_zone(b->world), &desc);
    return desc.type;
}

/* Sets the type and options that the zone is to have. `kept` is the record of a stand-in. */
static pcz_status choose_type(builder *b, pcz_zone_desc *desc, stand_in **kept) {
    const pcz_zone_desc wanted = *desc;
    const bool loaded = !wanted.type || pcz_registry_type(pcz_world_registry(b->world), desc->type);
    const char *forced = zone_has_surface(b->doc, &wanted) ? NULL : b->zone_type;
    if (forced ? wanted.type && strcmp(wanted.type, forced) == 0 : loaded) {
        return PCZ_OK;
    }
    desc->type = b->zone_type ? b->zone_type : default_zone_type(b);
    desc->options = NULL;
    desc->option_count = 0;
    if (forced) {
        return PCZ_OK;
    }
    arena *memory = &b->made.store->memory;
    stand_in *note = *kept = &b->made.stand_ins[b->made.stand_in_count++];
    *note = (stand_in){.used_type = arena_copy_text(memory, desc->type),
                       .wanted_type = arena_copy_text(memory, wanted.type),
                       .options = wanted.options,
                       .option_count = wanted.option_count};
    if (!note->used_type || !note->wanted_type ||
        !options_copy_into(memory, &note->options, note->option_count)) {
        return FAIL_MEMORY(b->doc->error);
    }
    return document_report(b->doc, PCZ_LOG_WARNING, "missing-zone-type",
                           wanted.name ? wanted.name : "",
                           "the zone type \"%s\" is not loaded, so \"%s\" stands in; load its "
                           "plugin, or correct the name",
                           wanted.type, desc->type);
}

/* Leaves the default zone's own settings in the document, to be applied last. */
static pcz_status build_zone(builder *b, uint32_t index) {
    doc_zone *zone = &b->doc->zones.items[index];
    pcz_zone_desc *desc = &zone->desc;
    desc->carrier = node_at(b, zone->carrier, desc->carrier);
    desc->volume.node = node_at(b, zone->volume_node, desc->volume.node);
    b->zones[index] = index == DEFAULT_ZONE ? pcz_world_default_zone(b->world) : zone->existing;
    stand_in *kept = NULL;
    if (!b->zones[index].bits) {
        TRY(choose_type(b, desc, &kept));
        TRY(blame(b, pcz_zone_create(b->world, desc, &b->zones[index]), "zone", desc->name));
        b->made.zones[b->made.zone_count++] = b->zones[index];
    } else if (index == DEFAULT_ZONE && b->doc->outdoors == OUTDOORS_WHOLE) {
        TRY(choose_type(b, desc, &kept));
    }
    if (kept) {
        kept->zone = b->zones[index];
    }
    return PCZ_OK;
}

static pcz_status add_side(builder *b, const pcz_portal_desc *desc, pcz_portal *out) {
    TRY(pcz_portal_create(b->world, desc, out));
    b->made.portals[b->made.portal_count++] = *out;
    return PCZ_OK;
}

static pcz_portal_desc side_of(const builder *b, const doc_portal *portal) {
    pcz_portal_desc desc = portal->desc;
    desc.zone = zone_at(b, portal->zone, desc.zone);
    desc.target = portal->joined ? (pcz_zone){0} : zone_at(b, portal->target, desc.target);
    desc.node = node_at(b, portal->node, desc.node);
    return desc;
}

static pcz_status build_portal(builder *b, doc_portal *portal, pcz_portal *out) {
    const pcz_portal_desc near = side_of(b, portal);
    pcz_portal first, second;
    TRY(add_side(b, &near, &first));
    *out = first;
    if (portal->joined) {
        doc_portal_turn_round(portal);
        const pcz_portal_desc far = side_of(b, portal);
        TRY(add_side(b, &far, &second));
        TRY(pcz_portal_link(b->world, first, second));
    }
    return portal->openness == 1 ? PCZ_OK
                                 : pcz_portal_set_openness(b->world, first, portal->openness);
}

static pcz_status link_warps(builder *b, const pcz_portal *made) {
    const doc_portal *all = b->doc->portals.items;
    for (uint32_t i = 0; i < b->doc->portals.count; i++) {
        const uint32_t other = all[i].warp;
        if (other != NONE && !(other < i && all[other].warp == i)) {
            TRY(blame(b, pcz_portal_link_warp(b->world, made[i], made[other]), "portal",
                      all[i].desc.name));
        }
    }
    return PCZ_OK;
}

static pcz_status build_portals(builder *b) {
    pcz_portal *made = ARENA_NEW(&b->doc->scratch, pcz_portal, b->doc->portals.count);
    if (!made) {
        return FAIL_MEMORY(b->doc->error);
    }
    for (uint32_t i = 0; i < b->doc->portals.count; i++) {
        doc_portal *portal = &b->doc->portals.items[i];
        const char *name = portal->desc.name;
        const pcz_status status = blame(b, build_portal(b, portal, &made[i]), "portal", name);
        if (status != PCZ_OK && portal->line) {
            message_prepend(b->doc->error, "line %u: ", portal->line);
        }
        TRY(status);
    }
    TRY(link_warps(b, made));
    return doors_hang(b->level, b->doc, &b->made, made);
}

static pcz_status build_scene(builder *b) {
    const document *doc = b->doc;
    for (uint32_t i = 0; i < doc->nodes.count; i++) {
        TRY(build_node(b, &doc->nodes.items[i]));
        progress_step(&doc->progress, "building", i, doc->nodes.count);
    }
    for (uint32_t i = 0; i < doc->zones.count; i++) {
        TRY(build_zone(b, i));
    }
    for (uint32_t i = 0; i < doc->nodes.count; i++) {
        const doc_node *node = &doc->nodes.items[i];
        if (node->home != NONE) {
            TRY(blame(b, pcz_node_set_zone(b->world, b->made.nodes[i], b->zones[node->home]),
                      "node", node->name));
        }
    }
    for (uint32_t i = 0; i < doc->zones.count; i++) {
        const doc_zone *zone = &doc->zones.items[i];
        for (uint32_t k = 0; k < zone->content_count; k++) {
            TRY(blame(b, pcz_zone_adopt(b->world, b->zones[i], b->made.nodes[zone->content[k]]),
                      "zone", zone->desc.name));
        }
    }
    for (uint32_t i = 0; i < doc->lights.count; i++) {
        const doc_light *light = &doc->lights.items[i];
        pcz_light_desc desc = light->desc;
        desc.node = b->made.nodes[light->node];
        pcz_light made;
        TRY(blame(b, pcz_light_create(b->world, &desc, &made), "light",
                  doc->nodes.items[light->node].name));
        node_entry *entry = records_find(b->level, desc.node);
        entry->light = entry->light.bits ? entry->light : made;
    }
    TRY(part_add_poses(b->level, b->doc, &b->made));
    bool any_invisible = false;
    for (uint32_t i = 0; i < doc->nodes.count; i++) {
        any_invisible = any_invisible || doc->nodes.items[i].is_invisible;
        if (any_invisible) {
            entry_follow_visibility(b->level, records_find(b->level, b->made.nodes[i]));
        }
    }
    return build_portals(b);
}

/* Moves what the level will keep out of scratch memory, and makes room for it. */
static bool prepare_to_keep(const builder *b) {
    document *doc = b->doc;
    pcz_level *level = b->level;
    arena *memory = &doc->store->memory;
    for (uint32_t i = 0; i < doc->findings.count; i++) {
        pcz_finding *finding = &doc->findings.items[i];
        finding->subject = arena_copy_text(memory, finding->subject);
        finding->message = arena_copy_text(memory, finding->message);
        if (!finding->subject || !finding->message) {
            return false;
        }
    }
    for (uint32_t i = 0; i < doc->animations.count; i++) {
        doc_animation *played = &doc->animations.items[i];
        played->name = arena_copy_text(memory, played->name);
        played->channels = ARENA_COPY(memory, played->channels, played->channel_count);
        played->tracks = ARENA_COPY(memory, played->tracks, played->track_count);
        if (!played->name || !played->channels || !played->tracks) {
            return false;
        }
    }
    return array_reserve(&level->allocator, &level->parts, 1) &&
           array_reserve(&level->allocator, &level->findings, doc->findings.count) &&
           array_reserve(&level->allocator, &level->cameras, doc->cameras.count) &&
           array_reserve(&level->allocator, &level->animations, doc->animations.count);
}

/* A volume is set only where there was none, so that taking it away again cannot fail. */
static pcz_status restore_outdoors(const builder *b, const pcz_zone_desc *now) {
    const pcz_zone zone = b->zones[DEFAULT_ZONE];
    const pcz_zone_desc *saved = &b->doc->zones.items[DEFAULT_ZONE].desc;
    const bool adds_volume = saved->volume.kind && !now->volume.kind;
    const bool same_type = !saved->type ||
                           (zone_has_surface(b->doc, now) && !zone_has_surface(b->doc, saved)) ||
                           (strcmp(saved->type, now->type) == 0 && saved->option_count == 0);
    pcz_status status = pcz_zone_set_air(b->world, zone, &saved->air);
    if (status == PCZ_OK && adds_volume) {
        status = pcz_zone_set_volume(b->world, zone, &saved->volume);
    }
    if (status == PCZ_OK && !same_type) {
        status =
            pcz_zone_set_type(b->world, zone, saved->type, saved->options, saved->option_count);
    }
    if (status != PCZ_OK) {
        status = blame(b, status, "zone", "default");
        pcz_zone_set_air(b->world, zone, &now->air);
        if (adds_volume) {
            pcz_zone_set_volume(b->world, zone, NULL);
        }
        return status;
    }
    pcz_zone_set_priority(b->world, zone, saved->priority);
    return pcz_zone_set_flags(b->world, zone, saved->flags);
}

static pcz_status settle_outdoors(const builder *b) {
    pcz_zone_desc now;
    TRY(pcz_zone_get(b->world, b->zones[DEFAULT_ZONE], &now));
    const pcz_zone_desc *set = &b->doc->zones.items[DEFAULT_ZONE].desc;
    if (b->doc->outdoors != OUTDOORS_WHOLE && b->doc->settings && set->option_count > 0) {
        TRY(blame(b,
                  pcz_zone_set_type(b->world, b->zones[DEFAULT_ZONE], set->type, set->options,
                                    set->option_count),
                  "zone", "default"));
    }
    if (b->doc->outdoors == OUTDOORS_SKY) {
        return pcz_zone_set_flags(b->world, b->zones[DEFAULT_ZONE], now.flags | PCZ_ZONE_SKY);
    }
    return b->doc->outdoors == OUTDOORS_WHOLE ? restore_outdoors(b, &now) : PCZ_OK;
}

static level_animation animation_of(const level_part *made, const doc_animation *played) {
    double duration = 0;
    for (uint32_t i = 0; i < played->channel_count; i++) {
        const pcz_keys *keys = &played->channels[i].keys;
        duration = greater(duration, keys->times[keys->count - 1]);
    }
    for (uint32_t i = 0; i < played->track_count; i++) {
        const pcz_keys *keys = &played->tracks[i].keys;
        duration = greater(duration, keys->times[keys->count - 1]);
    }
    return (level_animation){
        {played->name, duration}, made->handle, *played, made->nodes, made->deforming_count > 0};
}

static void keep(const builder *b) {
    const document *doc = b->doc;
    pcz_level *level = b->level;
    for (uint32_t i = 0; i < doc->findings.count; i++) {
        doc->findings.items[i].part = b->made.handle;
        array_put(&level->findings, doc->findings.items[i]);
    }
    for (uint32_t i = 0; i < doc->cameras.count; i++) {
        pcz_camera camera = doc->cameras.items[i].lens;
        camera.node = b->made.nodes[doc->cameras.items[i].node];
        records_find(level, camera.node)->has_camera = true;
        array_put(&level->cameras, camera);
    }
    for (uint32_t i = 0; i < doc->animations.count; i++) {
        array_put(&level->animations, animation_of(&b->made, &doc->animations.items[i]));
    }
    assets_hold(b->made.store);
    array_put(&level->parts, b->made);
}

static pcz_status build_all(builder *b) {
    TRY(allocate_part(b));
    TRY(build_scene(b));
    return prepare_to_keep(b) ? settle_outdoors(b) : FAIL_MEMORY(b->doc->error);
}

pcz_status part_build(pcz_level *level, document *doc, const char *zone_type, pcz_part *out) {
    builder b = {.level = level, .world = level->world, .doc = doc, .zone_type = zone_type};
    const uint32_t door_count = level->doors.count;
    const pcz_status status = build_all(&b);
    if (status != PCZ_OK) {
        level->doors.count = door_count;
        part_destroy_contents(level, &b.made);
        return status;
    }
    keep(&b);
    if (out) {
        *out = b.made.handle;
    }
    return PCZ_OK;
}

/* Last first, so that the world hands out their slots again in the same order. */
void part_destroy_contents(pcz_level *level, const level_part *contents) {
    for (uint32_t i = contents->portal_count; i-- > 0;) {
        pcz_portal_destroy(level->world, contents->portals[i]);
    }
    for (uint32_t i = contents->zone_count; i-- > 0;) {
        pcz_zone_destroy(level->world, contents->zones[i]);
    }
    for (uint32_t i = contents->node_count; i-- > 0;) {
        pcz_node_destroy(level->world, contents->nodes[i]);
        records_remove(level, contents->nodes[i]);
    }
}
