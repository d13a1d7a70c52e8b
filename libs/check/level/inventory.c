#include "check/level/inventory.h"

#include "base/message.h"

#include <stdlib.h>

/* Takes a handle, or a room, which starts with one. */
static int by_handle(const void *first, const void *second) {
    const pcz_zone *a = first, *b = second;
    return (a->bits > b->bits) - (a->bits < b->bits);
}

static room_entry *find_room(const inventory *all, pcz_zone zone) {
    return bsearch(&zone, all->rooms.items, all->rooms.count, sizeof(room_entry), by_handle);
}

const room_entry *inventory_room(const inventory *all, pcz_zone zone) {
    return find_room(all, zone);
}

const room_entry *inventory_room_at(const inventory *all, pcz_vec3 point) {
    pcz_zone zone = {0};
    pcz_world_locate(all->world, point, &zone);
    const room_entry *room = find_room(all, zone);
    return room ? room : find_room(all, pcz_world_default_zone(all->world));
}

bool room_contains(const inventory *all, const room_entry *room, pcz_vec3 point) {
    bool inside = false;
    return room_has_volume(room) &&
           pcz_zone_contains(all->world, room->zone, point, &inside) == PCZ_OK && inside;
}

static pcz_status add_room(inventory *all, pcz_zone zone) {
    room_entry room = {.zone = zone, .first_side = all->sides.count};
    TRY(pcz_zone_get(all->world, zone, &room.desc));
    TRY(pcz_zone_bounds(all->world, zone, &room.bounds));
    room.bounded = isfinite(box_diagonal(room.bounds)) && box_thickness(room.bounds) >= 0;
    if (pcz_zone_geometry_bounds(all->world, zone, &room.surface) != PCZ_OK) {
        room.surface = box_nothing();
    }
    if (!room.bounded) {
        room.bounds = room.surface;
    }
    TRY(pcz_zone_portals(all->world, zone, NULL, 0, &room.side_count));
    if (!array_reserve(&all->allocator, &all->sides, room.side_count + 1) ||
        !array_push(&all->allocator, &all->rooms, room)) {
        return PCZ_ERROR_MEMORY;
    }
    all->sides.count += room.side_count;
    return pcz_zone_portals(all->world, zone, all->sides.items + room.first_side, room.side_count,
                            &room.side_count);
}

static pcz_status list_rooms(inventory *all) {
    const uint32_t count = pcz_world_zones(all->world, NULL, 0);
    pcz_zone *zones = memory_allocate(&all->allocator, count * sizeof *zones);
    if (!zones) {
        return PCZ_ERROR_MEMORY;
    }
    pcz_world_zones(all->world, zones, count);
    qsort(zones, count, sizeof *zones, by_handle);
    pcz_status status = PCZ_OK;
    for (uint32_t i = 0; i < count && status == PCZ_OK; i++) {
        status = add_room(all, zones[i]);
    }
    memory_release(&all->allocator, zones, count * sizeof *zones);
    return status;
}

static pcz_status add_if_object(inventory *all, pcz_node node) {
    pcz_node_desc desc;
    pcz_zone zone;
    object_entry object = {.node = node};
    TRY(pcz_node_get(all->world, node, &desc));
    TRY(pcz_node_home(all->world, node, &zone));
    TRY(pcz_node_world_bounds(all->world, node, &object.bounds));
    const double size = box_diagonal(object.bounds);
    room_entry *home = find_room(all, zone);
    if (!home || desc.mask == 0 || size == 0 || !isfinite(size)) {
        return PCZ_OK;
    }
    object.home = home;
    object.flags = desc.flags;
    home->object_count++;
    if (!home->bounded) {
        home->bounds = box_union(home->bounds, object.bounds);
    }
    return array_push(&all->allocator, &all->objects, object) ? PCZ_OK : PCZ_ERROR_MEMORY;
}

static pcz_status list_objects(inventory *all) {
    const uint32_t count = pcz_world_nodes(all->world, NULL, 0);
    pcz_node *nodes = memory_allocate(&all->allocator, count * sizeof *nodes);
    if (!nodes) {
        return PCZ_ERROR_MEMORY;
    }
    pcz_world_nodes(all->world, nodes, count);
    pcz_status status = PCZ_OK;
    for (uint32_t i = 0; i < count && status == PCZ_OK; i++) {
        status = add_if_object(all, nodes[i]);
    }
    memory_release(&all->allocator, nodes, count * sizeof *nodes);
    return status;
}

pcz_status inventory_take(const pcz_level *level, inventory *out, pcz_error *error) {
    const pcz_world *world = pcz_level_world(level);
    *out = (inventory){.level = level, .world = world, .allocator = pcz_world_allocator(world)};
    pcz_status status = list_rooms(out);
    if (status == PCZ_OK) {
        status = list_objects(out);
    }
    if (status == PCZ_ERROR_MEMORY) {
        return FAIL_MEMORY(error);
    }
    return status == PCZ_OK ? PCZ_OK
                            : FAIL(error, PCZ_ERROR_UNFINISHED, "the world needs an update first");
}

void inventory_release(inventory *all) {
    array_release(&all->allocator, &all->rooms);
    array_release(&all->allocator, &all->objects);
    array_release(&all->allocator, &all->sides);
}
