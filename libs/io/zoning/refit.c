/* Finds the zones and portals that a level lacks, and adds them. */
#include "io/zoning/refit.h"

typedef struct hung_door {
    level_door door;
    const char *portal_name;
} hung_door;

typedef struct builder {
    refit *plan;
    name_map portal_names;
    uint32_t portal_number;
    ARRAY(hung_door) doors;
} builder;

/* New zones are exact, so they win where a kept volume overshoots into one. */
static pcz_status add_zones(refit *plan) {
    const pcz_zoning *found = plan->found;
    const pcz_world *world = plan->level->world;
    int32_t priority = 0;
    for (uint32_t i = DEFAULT_ZONE + 1, number = 0; i < found->zone_count; i++) {
        doc_zone zone = doc_zone_named(NULL);
        zone.existing = found->zones[i].kept;
        pcz_zone_desc kept;
        if (pcz_zone_get(world, zone.existing, &kept) == PCZ_OK) {
            priority = kept.priority >= priority && kept.priority < INT32_MAX ? kept.priority + 1
                                                                              : priority;
        } else {
            do {
                zone.desc.name = arena_format(&plan->doc.scratch, "zone%u", ++number);
                TRY(zone.desc.name ? PCZ_OK : FAIL_MEMORY(plan->doc.error));
            } while (pcz_zone_find(world, zone.desc.name, &(pcz_zone){0}) == PCZ_OK);
            zone.desc.volume = found->zones[i].volume;
            zone.desc.priority = priority;
            plan->report.zone_count++;
        }
        TRY(DOCUMENT_ADD(&plan->doc, zones, zone));
    }
    return PCZ_OK;
}

/* After its door, if it has one. Null if memory ran out. */
static const char *name_portal(builder *b, const char *door) {
    document *doc = &b->plan->doc;
    const char *name = NULL;
    do {
        name = document_unique_name(
            doc, &b->portal_names,
            door ? arena_format(&doc->scratch, "%.1000s portal", door)
                 : arena_format(&doc->scratch, "portal%u", ++b->portal_number));
    } while (name && pcz_portal_find(b->plan->level->world, name, &(pcz_portal){0}) == PCZ_OK);
    return name;
}

static pcz_node carrier_of(const refit *plan, uint32_t zone) {
    pcz_zone_desc desc = {0};
    pcz_zone_get(plan->level->world, plan->found->zones[zone].kept, &desc);
    return desc.carrier;
}

/* A portal of a carried zone is in its carrier's coordinates, and leads to whatever is outside. */
static void put_on_carrier(const refit *plan, doc_portal *portal, pcz_vec3 *corners) {
    const uint32_t count = portal->desc.shape.corner_count;
    if (!carrier_of(plan, portal->zone).bits) {
        const uint32_t carried = portal->target;
        portal->target = portal->zone;
        portal->zone = carried;
        corners_reverse(corners, count);
    }
    pcz_transform map;
    pcz_node_world_transform(plan->level->world, carrier_of(plan, portal->zone), &map);
    const pcz_transform back = affine_inverse(&map);
    for (uint32_t i = 0; i < count; i++) {
        corners[i] = affine_point(&back, corners[i]);
    }
    if (affine_determinant(&map) < 0) {
        corners_reverse(corners, count);
    }
    portal->desc.flags = portal->target == DEFAULT_ZONE ? PCZ_PORTAL_OUTER : 0;
}

/* A door's portal rides on a node of its own, which is at the world's origin. */
static pcz_status hang(builder *b, const pcz_found_portal *found, doc_portal *portal) {
    refit *plan = b->plan;
    document *doc = &plan->doc;
    const scenery_door *source = &plan->all->doors.items[found->doorway];
    door_leaf *leaves = ARENA_NEW(&doc->store->memory, door_leaf, source->leaf_count);
    TRY(leaves ? PCZ_OK : FAIL_MEMORY(doc->error));
    for (uint32_t i = 0; i < source->leaf_count; i++) {
        const scenery_node *leaf = &plan->all->nodes[source->leaves[i]];
        leaves[i] =
            (door_leaf){.node = leaf->node, .shut = leaf->transform, .bounds = leaf->desc.bounds};
    }
    portal->node = doc->nodes.count;
    portal->openness = leaves_shut_portal(plan->all, source, found, plan->found) ? 0 : 1;
    const level_door door = {.part = plan->all->nodes[source->leaves[0]].animated_by,
                             .named_leaf = source->leaf_count == 1 ? leaves[0].node : (pcz_node){0},
                             .leaves = leaves,
                             .leaf_count = source->leaf_count,
                             .least_openness = portal->openness,
                             .shut_cover = 1};
    doc_node node = doc_node_named(portal->desc.name);
    node.home = portal->zone;
    node.desc.flags = PCZ_NODE_ANCHORED;
    plan->report.door_count++;
    TRY(DOCUMENT_ADD(doc, nodes, node));
    return array_push(&plan->level->allocator, &b->doors, (hung_door){door, portal->desc.name})
               ? PCZ_OK
               : FAIL_MEMORY(doc->error);
}

static pcz_status add_portal(builder *b, const pcz_found_portal *found) {
    refit *plan = b->plan;
    document *doc = &plan->doc;
    const scenery *all = plan->all;
    const bool has_door = found->doorway != PCZ_NO_DOOR;
    const pcz_node leaf =
        has_door ? all->nodes[all->doors.items[found->doorway].leaves[0]].node : (pcz_node){0};
    doc_portal portal =
        doc_portal_named(name_portal(b, pcz_level_name(plan->level, leaf)), found->zone);
    pcz_vec3 *corners = ARENA_COPY(&doc->scratch, found->corners, found->corner_count);
    TRY(portal.desc.name && corners ? PCZ_OK : FAIL_MEMORY(doc->error));
    portal.target = found->target;
    portal.desc.shape = (pcz_shape){.corners = corners, .corner_count = found->corner_count};
    if (carrier_of(plan, found->zone).bits || carrier_of(plan, found->target).bits) {
        put_on_carrier(plan, &portal, corners);
    } else if (has_door) {
        TRY(hang(b, found, &portal));
    }
    plan->report.portal_count++;
    plan->report.leak_count +=
        found->zone < plan->found->kept_zone_count && found->target < plan->found->kept_zone_count;
    return DOCUMENT_ADD(doc, portals, portal);
}

/* An edit that changes nothing takes the memory that the real one will need. */
static pcz_status prepare_edits(builder *b) {
    pcz_level *level = b->plan->level;
    for (uint32_t i = 0; i < b->plan->edits.count; i++) {
        const pcz_node node = b->plan->edits.items[i].node;
        pcz_node_desc desc = {0};
        pcz_node_get(level->world, node, &desc);
        TRY(level_check(level, pcz_node_set_flags(level->world, node, desc.flags)));
    }
    return array_reserve(&level->allocator, &level->doors, b->doors.count)
               ? PCZ_OK
               : FAIL_MEMORY(&level->error);
}

static void make_edits(const builder *b, pcz_part part) {
    const refit *plan = b->plan;
    pcz_level *level = plan->level;
    for (uint32_t i = 0; i < plan->edits.count; i++) {
        const node_edit *edit = &plan->edits.items[i];
        pcz_node_set_flags(level->world, edit->node, edit->flags);
        pcz_zone home;
        if (edit->home != NONE &&
            pcz_zone_find(level->world, plan->doc.zones.items[edit->home].desc.name, &home) ==
                PCZ_OK) {
            pcz_node_set_zone(level->world, edit->node, home);
        }
        if (edit->loses_mesh || !box_is_zero(edit->bounds)) {
            pcz_node_set_bounds(level->world, edit->node, edit->bounds);
        }
        if (edit->loses_mesh) {
            node_entry *record = records_find(level, edit->node);
            assets_drop(mesh_assets(record->mesh));
            record->mesh = NULL;
        }
    }
    for (uint32_t i = 0; i < b->doors.count; i++) {
        level_door door = b->doors.items[i].door;
        pcz_portal_info info = {0};
        pcz_portal_find(level->world, b->doors.items[i].portal_name, &door.portal);
        pcz_portal_get(level->world, door.portal, &info);
        door.version = info.openness_version;
        door.part = door.part.bits ? door.part : part;
        array_put(&level->doors, door);
    }
}

static pcz_status build(builder *b) {
    refit *plan = b->plan;
    TRY(level_begin_document(plan->level, &plan->doc));
    TRY(add_zones(plan));
    for (uint32_t i = 0; i < plan->found->portal_count; i++) {
        TRY(add_portal(b, &plan->found->portals[i]));
    }
    TRY(refit_find_homes(plan));
    if (plan->report.zone_count + plan->report.portal_count + plan->report.chunk_count == 0) {
        return PCZ_OK;
    }
    TRY(prepare_edits(b));
    pcz_part part;
    TRY(part_build(plan->level, &plan->doc, NULL, &part));
    make_edits(b, part);
    return PCZ_OK;
}

static pcz_status apply(pcz_level *level, const scenery *all, const pcz_zoning *found,
                        pcz_zoning_report *out) {
    refit plan = {.level = level, .all = all, .found = found};
    pcz_status status = PCZ_OK;
    if (all->triangles.count > 0) {
        builder b = {.plan = &plan};
        status = build(&b);
        name_map_release(&level->allocator, &b.portal_names);
        array_release(&level->allocator, &b.doors);
        array_release(&level->allocator, &plan.edits);
        document_release(&plan.doc);
    }
    if (status == PCZ_OK && out) {
        *out = plan.report;
        out->metre = found->metre;
        out->tolerance = found->tolerance;
        out->eye_count = found->eye_count;
        memcpy(out->eyes, found->eyes, found->eye_count * sizeof *found->eyes);
    }
    return status;
}

pcz_status pcz_level_find_zones(pcz_level *level, const pcz_zoning_options *options,
                                pcz_zoning_report *out) {
    if (!level) {
        return PCZ_ERROR_ARGUMENT;
    }
    scenery all;
    pcz_zoning *found = NULL;
    pcz_status status = scenery_gather(level, true, &all, &level->error);
    if (status == PCZ_OK) {
        const pcz_zoning_desc desc = scenery_describe(&all, options);
        status = pcz_zoning_find(&desc, &found, &level->error);
    }
    status = status == PCZ_OK ? apply(level, &all, found, out) : status;
    pcz_zoning_destroy(found);
    scenery_release(&all);
    return status;
}
