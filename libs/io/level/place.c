/* Turns a level that stands alone into a building that stands in another. */
#include "io/level/level.h"

static bool add_prefix(document *doc, const char *prefix, const char **name) {
    if (!*name) {
        return true;
    }
    *name = arena_format(&doc->scratch, "%s/%s", prefix, *name);
    return *name != NULL;
}

pcz_status document_prefix_names(document *doc, const char *prefix) {
    bool done = true;
    for (uint32_t i = 0; done && i < doc->nodes.count; i++) {
        done = add_prefix(doc, prefix, &doc->nodes.items[i].name);
        doc->nodes.items[i].made_up = 0;
    }
    for (uint32_t i = DEFAULT_ZONE + 1; done && i < doc->zones.count; i++) {
        done = add_prefix(doc, prefix, &doc->zones.items[i].desc.name);
    }
    for (uint32_t i = 0; done && i < doc->portals.count; i++) {
        done = add_prefix(doc, prefix, &doc->portals.items[i].desc.name) &&
               add_prefix(doc, prefix, &doc->portals.items[i].far_name);
    }
    for (uint32_t i = 0; done && i < doc->animations.count; i++) {
        done = add_prefix(doc, prefix, &doc->animations.items[i].name);
        doc->animations.items[i].is_unnamed = false;
    }
    for (uint32_t i = 0; done && i < doc->findings.count; i++) {
        done = add_prefix(doc, prefix, &doc->findings.items[i].subject);
    }
    return done ? PCZ_OK : FAIL_MEMORY(doc->error);
}

/* What had no zone of the document's goes wherever the carrier does, if its parents do too. */
static void place_nodes(document *doc, pcz_node carrier) {
    for (uint32_t i = 0; i < doc->nodes.count; i++) {
        doc_node *node = &doc->nodes.items[i];
        const doc_node *parent = node->parent == NONE ? NULL : &doc->nodes.items[node->parent];
        if (!parent) {
            node->desc.parent = carrier;
        }
        if (node->home != DEFAULT_ZONE && node->home != NONE) {
            continue;
        }
        node->home = NONE;
        node->desc.flags &= ~(uint32_t)PCZ_NODE_ANCHORED;
        if (!parent || (parent->home == NONE && parent->desc.flags & PCZ_NODE_FOLLOWS_PARENT)) {
            node->desc.flags |= PCZ_NODE_FOLLOWS_PARENT;
        }
    }
}

static void place_portal(doc_portal *portal, pcz_node carrier, pcz_zone outside) {
    if (portal->node == NONE && portal->zone == DEFAULT_ZONE) {
        portal->desc.node = carrier;
    }
    const bool two_way = portal->target != NONE && !(portal->desc.flags & PCZ_PORTAL_ONE_WAY);
    if (portal->zone == DEFAULT_ZONE && portal->target != DEFAULT_ZONE && two_way) {
        doc_portal_turn_round(portal);
    }
    if (portal->target == DEFAULT_ZONE) {
        portal->target = NONE;
        portal->desc.target = outside;
        portal->desc.flags |= portal->zone == DEFAULT_ZONE ? 0 : PCZ_PORTAL_OUTER;
        portal->joined = false;
    }
    if (portal->zone == DEFAULT_ZONE) {
        portal->zone = NONE;
        portal->desc.zone = outside;
        portal->desc.flags |= PCZ_PORTAL_FOLLOWS_NODE;
    }
}

void document_place(document *doc, pcz_node carrier, pcz_zone outside) {
    doc->outdoors = OUTDOORS_UNTOUCHED;
    place_nodes(doc, carrier);
    for (uint32_t i = DEFAULT_ZONE + 1; i < doc->zones.count; i++) {
        doc->zones.items[i].desc.carrier = carrier;
    }
    for (uint32_t i = 0; i < doc->portals.count; i++) {
        place_portal(&doc->portals.items[i], carrier, outside);
    }
}

/* A node that has had no update has no home yet, and will find one by its position. */
pcz_zone level_zone_around(const pcz_level *level, pcz_node node, pcz_vec3 point) {
    pcz_node_desc desc = {.parent = node};
    while (!desc.zone.bits && desc.parent.bits &&
           pcz_node_get(level->world, desc.parent, &desc) == PCZ_OK) {
        const pcz_transform transform = node_desc_transform(&desc);
        point = affine_point(&transform, point);
    }
    return desc.zone.bits || pcz_world_locate(level->world, point, &desc.zone) == PCZ_OK
               ? desc.zone
               : pcz_world_default_zone(level->world);
}
