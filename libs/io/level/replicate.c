#include "io/level/level.h"

#include <string.h>

static bool is_outside(const document *doc, uint32_t zone) {
    return zone == DEFAULT_ZONE || (zone != NONE && doc->zones.items[zone].existing.bits);
}

/* The copy of "house/door" under the name "barn" is "barn/door". */
static void drop_prefix(const char *prefix, const char **name) {
    const size_t length = strlen(prefix);
    if (*name && strncmp(*name, prefix, length) == 0 && (*name)[length] == '/') {
        *name += length + 1;
    }
}

static pcz_status rename_copy(document *doc, const char *name) {
    const char *original = doc->nodes.items[0].name;
    for (uint32_t i = 1; i < doc->nodes.count; i++) {
        drop_prefix(original, &doc->nodes.items[i].name);
    }
    for (uint32_t i = 0; i < doc->zones.count; i++) {
        drop_prefix(original, &doc->zones.items[i].desc.name);
    }
    for (uint32_t i = 0; i < doc->portals.count; i++) {
        drop_prefix(original, &doc->portals.items[i].desc.name);
        drop_prefix(original, &doc->portals.items[i].far_name);
    }
    for (uint32_t i = 0; i < doc->animations.count; i++) {
        drop_prefix(original, &doc->animations.items[i].name);
    }
    TRY(document_prefix_names(doc, name));
    doc->nodes.items[0].name = name;
    return PCZ_OK;
}

/* The copy stands somewhere else, so what was in a zone around the original must find its own. */
static void move_copy(const pcz_level *level, document *doc, const pcz_copy_desc *desc) {
    const uint32_t old_surroundings = doc->nodes.items[0].home;
    for (uint32_t i = 0; i < doc->nodes.count; i++) {
        doc_node *node = &doc->nodes.items[i];
        node->home = is_outside(doc, node->home) ? NONE : node->home;
    }
    pcz_node_desc *root = &doc->nodes.items[0].desc;
    root->parent = desc->parent;
    root->position = desc->position;
    root->zone = desc->zone;
    root->flags &= desc->parent.bits ? UINT32_MAX : ~(uint32_t)PCZ_NODE_FOLLOWS_PARENT;
    const pcz_zone around =
        desc->zone.bits ? desc->zone : level_zone_around(level, desc->parent, desc->position);
    for (uint32_t i = 0; i < doc->portals.count; i++) {
        doc_portal *portal = &doc->portals.items[i];
        /* A doorway between two zones that were not copied still joins them, unless told not to. */
        const bool goes_along = desc->zone.bits || !is_outside(doc, portal->target);
        if (portal->zone == old_surroundings && is_outside(doc, portal->zone) && goes_along) {
            portal->zone = NONE;
            portal->desc.zone = around;
        }
    }
}

static pcz_status check_copy(pcz_level *level, pcz_node node, const pcz_copy_desc *desc) {
    pcz_error *error = &level->error;
    if (!desc || !desc->name || !*desc->name || !RESERVED_IS_ZERO(desc)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "a copy needs a name, and its reserved fields zero");
    }
    if (!level_node_is_alive(level, node)) {
        return FAIL(error, PCZ_ERROR_HANDLE, "the node is null, stale, or from another world");
    }
    if (records_name_is_taken(level, desc->name)) {
        return FAIL(error, PCZ_ERROR_DUPLICATE, "there is already a node \"%s\"", desc->name);
    }
    return PCZ_OK;
}

static pcz_status replicate(pcz_level *level, document *doc, pcz_node node,
                            const pcz_copy_desc *desc, pcz_part *out) {
    TRY(check_copy(level, node, desc));
    TRY(level_capture(level, node, doc));
    TRY(rename_copy(doc, desc->name));
    move_copy(level, doc, desc);
    const pcz_status status = part_build(level, doc, NULL, out);
    return status == PCZ_ERROR_FORMAT ? PCZ_ERROR_ARGUMENT : status;
}

pcz_status pcz_level_replicate(pcz_level *level, pcz_node node, const pcz_copy_desc *desc,
                               pcz_node *root, pcz_part *out) {
    if (!level) {
        return PCZ_ERROR_ARGUMENT;
    }
    document doc;
    pcz_status status = level_begin_document(level, &doc);
    if (status == PCZ_OK) {
        status = replicate(level, &doc, node, desc, out);
    }
    document_release(&doc);
    if (status == PCZ_OK && root) {
        *root = level->parts.items[level->parts.count - 1].nodes[0];
    }
    return status;
}
