#include "index/search.h"

#include "index/items.h"

static float bounded_float(double value) {
    return (float)clamp(value, -PCZ_INDEX_HUGE, PCZ_INDEX_HUGE);
}

static void put_local(const zone_record *zone, pcz_vec3 point, float out[3]) {
    const pcz_vec3 local = vec_sub(point, zone->origin);
    out[0] = bounded_float(local.x);
    out[1] = bounded_float(local.y);
    out[2] = bounded_float(local.z);
}

static double slack_at(const zone_record *zone, pcz_vec3 point) {
    return 3 * FLOAT_SLACK * vec_magnitude(vec_sub(point, zone->origin));
}

void search_set_region(index_search *search, const zone_record *zone, const pcz_box *bounds,
                       uint32_t mask) {
    search->zone = zone;
    search->region = (pcz_region){.struct_size = sizeof search->region,
                                  .mask = mask,
                                  .planes = (const float(*)[4])search->planes};
    put_local(zone, bounds->min, search->region.bounds.min);
    put_local(zone, bounds->max, search->region.bounds.max);
}

void search_add_planes(index_search *search, const pcz_plane *planes, uint32_t count) {
    const pcz_vec3 origin = search->zone->origin;
    float(*out)[4] = search->planes + search->region.plane_count;
    search->region.plane_count += count;
    for (uint32_t i = 0; i < count; i++) {
        const pcz_vec3 normal = planes[i].normal;
        const float4 equation = {(float)normal.x, (float)normal.y, (float)normal.z,
                                 (float)plane_distance(&planes[i], origin)};
        memcpy(out[i], &equation, sizeof equation);
    }
}

void search_set_sphere(index_search *search, pcz_vec3 center, double radius) {
    put_local(search->zone, center, search->region.center);
    search->region.radius =
        (float)(radius * (1 + 2 * FLOAT_SLACK) + slack_at(search->zone, center));
    /* Bounds that are plainly wider than the sphere need no test of their own. */
    for (int axis = 0; axis < 3; axis++) {
        const float middle = search->region.center[axis];
        const float half = search->region.radius +
                           4 * (float)FLOAT_SLACK * (search->region.radius + fabsf(middle));
        search->region.bounds.min[axis] = middle - half;
        search->region.bounds.max[axis] = middle + half;
    }
}

static uint32_t keep_good_slots(index_search *search, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot = search->slots[i];
        if (!search_holds(search, &search->zone->slots, slot)) {
            continue;
        }
        const pcz_item item = item_of_slot(search->world, search->zone, slot);
        if (!search->filtering || pcz_region_meets(&search->region, &item.box, item.mask)) {
            search->slots[kept++] = slot;
        }
    }
    return kept;
}

static bool flush(pcz_sink *sink) {
    index_search *search = (index_search *)sink;
    uint32_t count = sink->count;
    sink->count = 0;
    if (count > SEARCH_BATCH) {
        search->fault = "counted more slots than the sink has room for";
        count = 0;
    }
    if (search->stopped) {
        return false;
    }
    /* In a large zone most slots are cache misses, and this lets them overlap. */
    const slot_array table = search->zone->slots;
    if (table.count > SEARCH_BATCH) {
        const uint32_t ahead = count < SLOTS_AHEAD ? count : SLOTS_AHEAD;
#pragma GCC unroll 4
        for (uint32_t i = 0; i < ahead; i++) {
            prefetch_element(table.items, search->slots[i], sizeof(zone_slot));
        }
    }
    uint32_t good = search->checks_slots ? count : 0;
    while (good < count && slots_hold(&table, search->slots[good])) {
        good++;
    }
    if (good < count || search->filtering) {
        count = keep_good_slots(search, count);
    }
    search->stopped = count > 0 && !search->take(search, search->slots, count);
    return !search->stopped;
}

static void begin(index_search *search, bool exact) {
    search->sink = (pcz_sink){.struct_size = sizeof search->sink,
                              .capacity = SEARCH_BATCH,
                              .max_distance = PCZ_INDEX_HUGE,
                              .slots = search->slots,
                              .flush = flush};
    search->filtering = search->strict && !exact;
    search->stopped = false;
    search->fault = NULL;
}

static void scan_slots(index_search *search) {
    begin(search, false);
    for (uint32_t slot = 0; slot < search->zone->slots.count; slot++) {
        if (slots_hold(&search->zone->slots, slot) && !pcz_sink_push(&search->sink, slot)) {
            return;
        }
    }
    flush(&search->sink);
}

/* An index that broke one rule may also have left something out, so its zone is scanned. */
static void finish(index_search *search, pcz_status status) {
    if (search->sink.count > 0) {
        flush(&search->sink);
    }
    if (status == PCZ_OK && !search->fault) {
        return;
    }
    search->faults++;
    message_log(&search->world->log, PCZ_LOG_WARNING, "zone '%.200s': its index of type '%s' %s%s",
                zone_label(search->zone), search->zone->index->type->info.name,
                status == PCZ_OK ? search->fault : "failed a search: ",
                status == PCZ_OK ? "" : pcz_status_text(status));
    if (!search->stopped) {
        scan_slots(search);
    }
}

/* Whether the plugin is to be asked. If it cannot be, the zone has been scanned instead. */
static bool ready_to_ask(index_search *search) {
    const zone_index *index = search->zone->index;
    if (search->zone->indexed_count == 0) {
        return false;
    }
    if (!index->state) {
        scan_slots(search);
        return false;
    }
    begin(search, index->type->table.flags & PCZ_TYPE_EXACT);
    return true;
}

void search_cull(index_search *search) {
    const zone_index *index = search->zone->index;
    if (ready_to_ask(search)) {
        finish(search, index->type->table.cull(index->state, &search->region, &search->sink));
    }
}

void search_cull_sieved(index_search *search, const pcz_sieve *sieve) {
    const zone_index *index = search->zone->index;
    if (!index->type->sieve) {
        search_cull(search);
    } else if (ready_to_ask(search)) {
        finish(search,
               index->type->sieve->cull(index->state, &search->region, sieve, &search->sink));
    }
}

void search_cull_near_first(index_search *search, pcz_vec3 eye) {
    const zone_index *index = search->zone->index;
    float local[3];
    put_local(search->zone, eye, local);
    if (ready_to_ask(search)) {
        finish(search, index->type->order->cull_near_first(index->state, &search->region, local,
                                                           &search->sink));
    }
}

static void cull_round_ray(index_search *search, const zone_record *zone, pcz_vec3 origin,
                           pcz_vec3 direction, double length, uint32_t mask) {
    const pcz_box bounds =
        box_between(origin, vec_along(origin, direction, lesser(length, FAR_AWAY)));
    const pcz_vec3 u = vec_perpendicular(direction);
    const pcz_vec3 v = vec_cross(direction, u);
    const pcz_plane walls[4] = {plane_through(origin, u), plane_through(origin, vec_scale(u, -1)),
                                plane_through(origin, v), plane_through(origin, vec_scale(v, -1))};
    search_set_region(search, zone, &bounds, mask);
    search_add_planes(search, walls, 4);
    search_cull(search);
}

void search_shorten(index_search *search, double length) {
    const double slack = slack_at(search->zone, search->ray_origin);
    search->sink.max_distance = bounded_float(length * (1 + FLOAT_SLACK) + slack);
}

void search_cast(index_search *search, const zone_record *zone, pcz_vec3 origin, pcz_vec3 direction,
                 double length, uint32_t mask, bool eager) {
    const zone_index *index = zone->index;
    search->zone = zone;
    search->ray_origin = origin;
    if (!index->type->table.cast) {
        cull_round_ray(search, zone, origin, direction, length, mask);
        return;
    }
    pcz_index_ray ray = {.struct_size = sizeof ray,
                         .mask = mask,
                         .direction = {(float)direction.x, (float)direction.y, (float)direction.z},
                         .margin = (float)slack_at(zone, origin),
                         .eager = eager};
    put_local(zone, origin, ray.origin);
    if (ready_to_ask(search)) {
        search_shorten(search, length);
        finish(search, index->type->table.cast(index->state, &ray, &search->sink));
    }
}

void search_note_repeat(index_search *search, uint32_t node_index) {
    if (search->world->nodes.items[node_index].first_visit == NONE) {
        search->fault = FAULT_REPEAT;
    }
}
