/* Changing the types of live zones. A new index is filled beside the old, and only then switched
 * to. */
#include "index/items.h"
#include "world/handle.h"
#include "zone/patches.h"
#include "zone/zone.h"

enum { MOST_ZONES_NAMED = 8 };

static pcz_status prepare_index(pcz_world *world, zone_record *zone, const loaded_type *type,
                                const pcz_option *options, uint32_t option_count,
                                const loaded_type *former, pcz_error *error) {
    pcz_status status = zone_index_create(type, options, option_count, former, &world->allocator,
                                          &world->log, &zone->next_index, error);
    if (status == PCZ_OK) {
        status = items_replay(world, zone, zone->next_index, error);
    }
    if (status != PCZ_OK) {
        message_prepend(error, "zone '%.200s': ", zone_label(zone));
    }
    return status;
}

static pcz_status check_surface_kept(const zone_record *zone, pcz_error *error) {
    if ((zone->head.state & ALIVE) && zone->index->surface && !zone->next_index->surface) {
        return FAIL(error, PCZ_ERROR_UNSUPPORTED,
                    "zone '%.200s' would lose its surface; if that is meant, call "
                    "pcz_zone_drop_geometry first",
                    zone_label(zone));
    }
    return PCZ_OK;
}

zone_index *zone_take_index(pcz_world *world, zone_record *zone, zone_index *index) {
    zone_index *old = zone->index;
    world->stopped_indexes -= !old->state;
    zone->index = index;
    index->start_count += old->start_count;
    zone->repair_tries = 0;
    return old;
}

static void finish_index(pcz_world *world, zone_record *zone, bool commit) {
    zone_index *unwanted = zone->next_index;
    if (unwanted && commit) {
        unwanted = zone_take_index(world, zone, unwanted);
    }
    zone_index_destroy(unwanted);
    zone->next_index = NULL;
}

pcz_status pcz_zone_set_type(pcz_world *world, pcz_zone handle, const char *type_name,
                             const pcz_option *options, uint32_t option_count) {
    uint32_t index;
    const loaded_type *type;
    TRY(zone_resolve(world, handle, &index, error_of(world)));
    if (!type_name) {
        return FAIL(&world->error, PCZ_ERROR_ARGUMENT, "the zone type is null");
    }
    TRY(registry_find_type(world->registry, type_name, &type, &world->error));
    zone_record *zone = &world->zones.items[index];
    pcz_status status =
        prepare_index(world, zone, type, options, option_count, NULL, &world->error);
    if (status == PCZ_OK) {
        status = check_surface_kept(zone, &world->error);
    }
    if (status == PCZ_OK && zone->index->surface) {
        patches_keep_if_present(&world->allocator, &zone->patches, zone->index, zone->next_index);
    }
    finish_index(world, zone, status == PCZ_OK);
    return status;
}

pcz_status pcz_zone_drop_geometry(pcz_world *world, pcz_zone handle) {
    uint32_t index;
    TRY(zone_resolve(world, handle, &index, error_of(world)));
    zone_record *zone = &world->zones.items[index];
    const pcz_status status =
        prepare_index(world, zone, zone->index->type, NULL, 0, NULL, &world->error);
    if (status == PCZ_OK) {
        patches_forget(&world->allocator, &zone->patches);
    }
    finish_index(world, zone, status == PCZ_OK);
    return status;
}

static pcz_status name_orphans(const pcz_world *world, const type_change *change,
                               pcz_error *error) {
    uint32_t count = 0;
    message_set(error, "%s", "");
    for (uint32_t i = 0; i < world->zones.count; i++) {
        const zone_record *zone = &world->zones.items[i];
        if (zone->index && !change->successor(change, zone->index->type) &&
            count++ < MOST_ZONES_NAMED) {
            message_append(error, "%s'%.60s'%s", count > 1 ? ", " : "", zone_label(zone),
                           zone->head.state & ALIVE ? "" : " (destroyed; update its world)");
        }
    }
    if (count > MOST_ZONES_NAMED) {
        message_append(error, " and %u more", count - MOST_ZONES_NAMED);
    }
    return count ? PCZ_ERROR_BUSY : PCZ_OK;
}

pcz_status zones_prepare_types(registry_client *client, const type_change *change,
                               pcz_error *error) {
    pcz_world *world = (pcz_world *)client;
    TRY(name_orphans(world, change, error));
    for (uint32_t i = 0; i < world->zones.count; i++) {
        zone_record *zone = &world->zones.items[i];
        const zone_index *old = zone->index;
        const loaded_type *type = old ? change->successor(change, old->type) : NULL;
        if (old && type != old->type) {
            TRY(prepare_index(world, zone, type, old->options, old->option_count, old->type,
                              error));
            TRY(check_surface_kept(zone, error));
        }
    }
    return PCZ_OK;
}

void zones_finish_types(registry_client *client, bool commit) {
    pcz_world *world = (pcz_world *)client;
    for (uint32_t i = 0; i < world->zones.count; i++) {
        finish_index(world, &world->zones.items[i], commit);
    }
}
