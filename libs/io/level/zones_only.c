/* Strips a document down to its zones and portals, for PCZ_LOAD_ZONES_ONLY. */
#include "io/level/level.h"

static void mark_with_ancestors(const document *doc, bool *needed, uint32_t node) {
    for (; node != NONE && !needed[node]; node = doc->nodes.items[node].parent) {
        needed[node] = true;
    }
}

static uint32_t renumbered(const uint32_t *new_indices, uint32_t node) {
    return node == NONE ? NONE : new_indices[node];
}

static void keep_needed_nodes(document *doc, const bool *needed, uint32_t *new_indices) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < doc->nodes.count; i++) {
        doc_node node = doc->nodes.items[i];
        new_indices[i] = needed[i] ? kept : NONE;
        if (!needed[i]) {
            json_decref(node.properties);
            continue;
        }
        doc_node_set_mesh(&node, NULL);
        node.desc.tracking_point = doc->nodes.items[i].desc.tracking_point;
        node.desc.mask = 0;
        node.details = NULL;
        node.skin = NULL;
        node.weights = NULL;
        node.parent = renumbered(new_indices, node.parent);
        doc->nodes.items[kept++] = node;
    }
    doc->nodes.count = kept;
}

static void keep_their_animations(document *doc, const uint32_t *new_indices) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < doc->animations.count; i++) {
        doc_animation animation = doc->animations.items[i];
        animation.channel_count = animation.track_count = 0;
        animation.rest = NULL;
        for (uint32_t k = 0; k < doc->animations.items[i].channel_count; k++) {
            doc_channel channel = animation.channels[k];
            channel.node = new_indices[channel.node];
            if (channel.node != NONE) {
                animation.channels[animation.channel_count++] = channel;
            }
        }
        if (animation.channel_count > 0) {
            doc->animations.items[kept++] = animation;
        }
    }
    doc->animations.count = kept;
}

/* The level holds on to a document's store, so the meshes are freed by leaving them in the old one.
 */
static bool move_to_new_store(document *doc) {
    assets *store = assets_create(&doc->scratch.allocator, doc->store->last_key);
    bool copied = store != NULL;
    for (uint32_t i = 0; copied && i < doc->files.count; i++) {
        doc->files.items[i] = arena_copy_text(&store->memory, doc->files.items[i]);
        copied = doc->files.items[i] != NULL;
    }
    for (uint32_t i = 0; i < doc->animations.count; i++) {
        const doc_animation *animation = &doc->animations.items[i];
        for (uint32_t k = 0; copied && k < animation->channel_count; k++) {
            copied = keyframes_copy(&store->memory, &animation->channels[k].keys);
        }
    }
    assets_drop(copied ? doc->store : store);
    doc->store = copied ? store : doc->store;
    return copied;
}

pcz_status document_keep_zones_only(document *doc) {
    bool *needed = ARENA_NEW(&doc->scratch, bool, doc->nodes.count);
    uint32_t *new_indices = ARENA_NEW(&doc->scratch, uint32_t, doc->nodes.count);
    if (!needed || !new_indices) {
        return FAIL_MEMORY(doc->error);
    }
    for (uint32_t i = 0; i < doc->zones.count; i++) {
        mark_with_ancestors(doc, needed, doc->zones.items[i].carrier);
        mark_with_ancestors(doc, needed, doc->zones.items[i].volume_node);
    }
    for (uint32_t i = 0; i < doc->portals.count; i++) {
        mark_with_ancestors(doc, needed, doc->portals.items[i].node);
    }
    keep_needed_nodes(doc, needed, new_indices);
    for (uint32_t i = 0; i < doc->zones.count; i++) {
        doc_zone *zone = &doc->zones.items[i];
        zone->carrier = renumbered(new_indices, zone->carrier);
        zone->volume_node = renumbered(new_indices, zone->volume_node);
        zone->content_count = 0;
    }
    for (uint32_t i = 0; i < doc->portals.count; i++) {
        doc_portal *portal = &doc->portals.items[i];
        portal->node = renumbered(new_indices, portal->node);
        portal->door = NONE;
    }
    keep_their_animations(doc, new_indices);
    doc->lights.count = doc->cameras.count = 0;
    return move_to_new_store(doc) ? PCZ_OK : FAIL_MEMORY(doc->error);
}
