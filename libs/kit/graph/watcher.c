#include "kit/graph/graph.h"

#include <pcz/kit/watcher.h>

typedef struct member {
    uint64_t bits;
    uint64_t last_seen; /* an update */
} member;

typedef ARRAY(member) member_table;

typedef struct versioned_zone {
    pcz_zone zone;
    uint64_t version;
} versioned_zone;

typedef ARRAY(versioned_zone) versioned_zones;
typedef ARRAY(pcz_object) object_array;

struct pcz_watcher {
    pcz_watcher_desc desc;
    uint64_t zones_round, nodes_round;
    member_table zone_table, node_table;
    versioned_zones visible; /* with the versions of their portals; the first is whose set it is */
    versioned_zones active, next_active; /* with those of their nodes */
    ARRAY(pcz_zone) zones;
    object_array objects, next_objects;
    ARRAY(pcz_watch_event) events;
    pcz_active_set answer;
};

pcz_status pcz_watcher_create(const pcz_watcher_desc *desc, pcz_watcher **out, pcz_error *error) {
    if (!desc || !out || !memory_allocator_is_whole(&desc->allocator)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "an argument is null, or the allocator lacks a function");
    }
    CHECK_RESERVED(desc, error);
    TRY(graph_check_limits(desc->distance, desc->through, error));
    pcz_watcher made = {.desc = *desc, .zones_round = 1, .nodes_round = 1};
    made.desc.allocator = memory_allocator_or_default(&desc->allocator);
    *out = memory_copy(&made.desc.allocator, &made, sizeof made);
    return *out ? PCZ_OK : FAIL_MEMORY(error);
}

void pcz_watcher_destroy(pcz_watcher *watcher) {
    if (!watcher) {
        return;
    }
    const pcz_allocator allocator = watcher->desc.allocator;
    array_release(&allocator, &watcher->zone_table);
    array_release(&allocator, &watcher->node_table);
    array_release(&allocator, &watcher->visible);
    array_release(&allocator, &watcher->active);
    array_release(&allocator, &watcher->next_active);
    array_release(&allocator, &watcher->zones);
    array_release(&allocator, &watcher->objects);
    array_release(&allocator, &watcher->next_objects);
    array_release(&allocator, &watcher->events);
    memory_release(&allocator, watcher, sizeof *watcher);
}

/* A stale zone has none that a living one could match. */
static pcz_zone_versions versions_of(const pcz_world *world, pcz_zone zone) {
    pcz_zone_versions versions = {.portals = UINT64_MAX, .nodes = UINT64_MAX};
    pcz_zone_get_versions(world, zone, &versions);
    return versions;
}

static pcz_status refresh_visible(pcz_watcher *watcher, pcz_graph *graph, const pcz_world *world,
                                  pcz_zone home) {
    versioned_zones *known = &watcher->visible;
    bool holds = known->count > 0 && known->items[0].zone.bits == home.bits;
    for (uint32_t i = 0; holds && i < known->count; i++) {
        holds = versions_of(world, known->items[i].zone).portals == known->items[i].version;
    }
    if (holds) {
        return PCZ_OK;
    }
    const pcz_zone_set *set;
    known->count = 0;
    TRY(pcz_graph_visible_set(graph, world, &(pcz_visible_set_desc){.zone = home}, &set));
    TRY(graph_memory(graph, array_reserve(&watcher->desc.allocator, known, set->count)));
    for (uint32_t i = 0; i < set->count; i++) {
        array_put(known,
                  (versioned_zone){set->zones[i], versions_of(world, set->zones[i]).portals});
    }
    return PCZ_OK;
}

static bool add_candidate(pcz_watcher *watcher, pcz_zone zone) {
    return slots_fit(&watcher->desc.allocator, &watcher->zone_table, zone) &&
           array_push(&watcher->desc.allocator, &watcher->next_active, (versioned_zone){zone, 0});
}

static pcz_status add_nearby(pcz_watcher *watcher, pcz_graph *graph, const pcz_world *world,
                             pcz_nearby_desc desc) {
    const pcz_zone_set *set = &(pcz_zone_set){0};
    desc.through = watcher->desc.through;
    TRY(desc.distance > 0 ? pcz_graph_nearby(graph, world, &desc, &set) : PCZ_OK);
    for (uint32_t i = 0; i < set->count; i++) {
        TRY(graph_memory(graph, add_candidate(watcher, set->zones[i])));
    }
    return PCZ_OK;
}

/* Lists the active zones in next_active, each once. */
static pcz_status find_zones(pcz_watcher *watcher, pcz_graph *graph, const pcz_world *world,
                             pcz_spot at) {
    const pcz_watcher_desc *desc = &watcher->desc;
    versioned_zones *found = &watcher->next_active;
    found->count = 0;
    TRY(graph_memory(graph, add_candidate(watcher, at.zone)));
    TRY(desc->visible ? refresh_visible(watcher, graph, world, at.zone) : PCZ_OK);
    for (uint32_t i = 0; i < watcher->visible.count; i++) {
        TRY(graph_memory(graph, add_candidate(watcher, watcher->visible.items[i].zone)));
    }
    TRY(add_nearby(watcher, graph, world,
                   (pcz_nearby_desc){at, desc->portals, .by_portals = true}));
    TRY(add_nearby(watcher, graph, world, (pcz_nearby_desc){at, .distance = desc->distance}));

    TRY(graph_begin(graph, world, desc, found));
    for (uint32_t i = 0; i < found->count; i++) {
        TRY(graph_memory(graph, graph_list_zone(graph, found->items[i].zone)));
    }
    found->count = graph->zones.count;
    for (uint32_t i = 0; i < found->count; i++) {
        const pcz_zone zone = graph->zones.items[i];
        found->items[i] = (versioned_zone){zone, versions_of(world, zone).nodes};
    }
    return PCZ_OK;
}

static bool is_watched(const pcz_watcher *watcher, const pcz_world *world, pcz_node node) {
    pcz_node_desc desc;
    return !watcher->desc.mask ||
           (pcz_node_get(world, node, &desc) == PCZ_OK && (desc.mask & watcher->desc.mask));
}

/* Appends a zone's nodes to next_objects. */
static bool find_nodes(pcz_watcher *watcher, const pcz_world *world, pcz_zone zone) {
    object_array *found = &watcher->next_objects;
    uint32_t count = 0;
    pcz_zone_nodes(world, zone, NULL, 0, &count);
    if (count == 0 || !array_reserve(&watcher->desc.allocator, found, count)) {
        return count == 0;
    }
    const pcz_object *listed = found->items + found->count;
    pcz_zone_nodes(world, zone, found->items + found->count, count, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (!slots_fit(&watcher->desc.allocator, &watcher->node_table, listed[i].node)) {
            return false;
        }
        if (is_watched(watcher, world, listed[i].node)) {
            array_put(found, listed[i]);
        }
    }
    return true;
}

typedef enum presence { NEW, KEPT, REPEATED } presence;

static presence mark_present(member_table *table, uint64_t bits, uint64_t round) {
    member *entry = &table->items[PCZ_SLOT((pcz_node){bits})];
    const bool same = entry->bits == bits;
    const presence result = same && entry->last_seen == round       ? REPEATED
                            : same && entry->last_seen == round - 1 ? KEPT
                                                                    : NEW;
    *entry = (member){bits, round};
    return result;
}

static bool has_left(const member_table *table, uint64_t bits, uint64_t round) {
    const member *entry = &table->items[PCZ_SLOT((pcz_node){bits})];
    return entry->bits != bits || entry->last_seen != round;
}

/* Room for events is reserved, here and in take_nodes. */
static void take_zones(pcz_watcher *watcher) {
    const uint64_t round = ++watcher->zones_round;
    const versioned_zones old = watcher->active;
    watcher->active = watcher->next_active;
    watcher->next_active = old;
    watcher->zones.count = 0;
    for (uint32_t i = 0; i < watcher->active.count; i++) {
        const pcz_zone zone = watcher->active.items[i].zone;
        array_put(&watcher->zones, zone);
        if (mark_present(&watcher->zone_table, zone.bits, round) == NEW) {
            array_put(&watcher->events, (pcz_watch_event){true, .zone = zone});
        }
    }
    for (uint32_t i = 0; i < old.count; i++) {
        if (has_left(&watcher->zone_table, old.items[i].zone.bits, round)) {
            array_put(&watcher->events, (pcz_watch_event){false, .zone = old.items[i].zone});
        }
    }
}

static void take_nodes(pcz_watcher *watcher) {
    const uint64_t round = ++watcher->nodes_round;
    const object_array old = watcher->objects;
    const object_array found = watcher->next_objects;
    watcher->objects = found;
    watcher->next_objects = old;
    watcher->objects.count = 0;
    for (uint32_t i = 0; i < found.count; i++) {
        const pcz_object object = found.items[i];
        const presence state = mark_present(&watcher->node_table, object.node.bits, round);
        if (state != REPEATED) {
            array_put(&watcher->objects, object);
        }
        if (state == NEW) {
            array_put(&watcher->events, (pcz_watch_event){true, .object = object});
        }
    }
    for (uint32_t i = 0; i < old.count; i++) {
        if (has_left(&watcher->node_table, old.items[i].node.bits, round)) {
            array_put(&watcher->events, (pcz_watch_event){false, .object = old.items[i]});
        }
    }
}

static bool take_changes(pcz_watcher *watcher, const pcz_world *world) {
    const pcz_allocator *allocator = &watcher->desc.allocator;
    const versioned_zones *next = &watcher->next_active;
    watcher->next_objects.count = 0;
    for (uint32_t i = 0; i < next->count; i++) {
        if (!find_nodes(watcher, world, next->items[i].zone)) {
            return false;
        }
    }
    const uint64_t most = (uint64_t)watcher->active.count + next->count + watcher->objects.count +
                          watcher->next_objects.count;
    if (!array_reserve(allocator, &watcher->events, most) ||
        !array_reserve(allocator, &watcher->zones, next->count)) {
        return false;
    }
    take_zones(watcher);
    take_nodes(watcher);
    return true;
}

pcz_status pcz_watcher_update(pcz_watcher *watcher, pcz_graph *graph, const pcz_world *world,
                              pcz_spot at, const pcz_active_set **out) {
    TRY(graph_begin(graph, world, watcher, out));
    TRY(graph_resolve(graph, &at, "the watcher"));
    TRY(find_zones(watcher, graph, world, at));
    const versioned_zones *now = &watcher->active;
    const bool same =
        now->count == watcher->next_active.count &&
        memcmp(now->items, watcher->next_active.items, now->count * sizeof *now->items) == 0;
    watcher->events.count = 0;
    TRY(graph_memory(graph, same || take_changes(watcher, world)));
    watcher->answer =
        (pcz_active_set){watcher->events.items, watcher->zones.items, watcher->objects.items,
                         watcher->events.count, watcher->zones.count, watcher->objects.count};
    *out = &watcher->answer;
    return PCZ_OK;
}
