#include "scene/finder.h"

#include "scene/items.h"

static float bounded_float(double value) {
    return (float)clamp(value, -PCZ_INDEX_HUGE, PCZ_INDEX_HUGE);
}

static void put_local(const zone *place, pcz_vec3 point, float out[3]) {
    const pcz_vec3 local = vec_sub(point, place->origin);
    out[0] = bounded_float(local.x);
    out[1] = bounded_float(local.y);
    out[2] = bounded_float(local.z);
}

static double slack_at(const zone *place, pcz_vec3 point) {
    return 3 * FLOAT_SLACK * vec_magnitude(vec_sub(point, place->origin));
}

void finder_set_region(finder *find, const zone *place, const pcz_box *bounds, uint32_t mask) {
    find->place = place;
    find->region = (pcz_region){.struct_size = sizeof find->region,
                                .mask = mask,
                                .planes = (const float(*)[4])find->planes};
    put_local(place, bounds->min, find->region.bounds.min);
    put_local(place, bounds->max, find->region.bounds.max);
}

void finder_add_planes(finder *find, const pcz_plane *planes, uint32_t count) {
    const pcz_vec3 origin = find->place->origin;
    for (uint32_t i = 0; i < count; i++) {
        float *out = find->planes[find->region.plane_count++];
        out[0] = (float)planes[i].normal.x;
        out[1] = (float)planes[i].normal.y;
        out[2] = (float)planes[i].normal.z;
        out[3] = (float)plane_distance(&planes[i], origin);
    }
}

void finder_set_sphere(finder *find, pcz_vec3 center, double radius) {
    put_local(find->place, center, find->region.center);
    find->region.radius = (float)(radius * (1 + 2 * FLOAT_SLACK) + slack_at(find->place, center));
    /* Bounds that are plainly wider than the sphere need no test of their own. */
    for (int axis = 0; axis < 3; axis++) {
        const float middle = find->region.center[axis];
        const float half =
            find->region.radius + 4 * (float)FLOAT_SLACK * (find->region.radius + fabsf(middle));
        find->region.bounds.min[axis] = middle - half;
        find->region.bounds.max[axis] = middle + half;
    }
}

static uint32_t keep_good_slots(finder *find, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot = find->slots[i];
        if (!finder_holds(find, &find->place->seats, slot)) {
            continue;
        }
        const pcz_item item = item_of_seat(find->world, find->place, slot);
        if (!find->filtering || pcz_region_meets(&find->region, &item.box, item.mask)) {
            find->slots[kept++] = slot;
        }
    }
    return kept;
}

static bool flush(pcz_sink *sink) {
    finder *find = (finder *)sink;
    uint32_t count = sink->count;
    sink->count = 0;
    if (count > FINDER_BATCH) {
        find->fault = "counted more slots than the sink has room for";
        count = 0;
    }
    if (find->stopped) {
        return false;
    }
    /* In a large zone most seats are cache misses, and this lets them overlap. */
    const seat_array seats = find->place->seats;
    if (seats.count > FINDER_BATCH) {
#pragma GCC unroll 4
        for (uint32_t i = 0; i < count && i < SEATS_AHEAD; i++) {
            prefetch_element(seats.items, find->slots[i], sizeof(seat));
        }
    }
    uint32_t good = find->wary ? count : 0;
    while (good < count && seats_hold(&seats, find->slots[good])) {
        good++;
    }
    if (good < count || find->filtering) {
        count = keep_good_slots(find, count);
    }
    find->stopped = count > 0 && !find->take(find, find->slots, count);
    return !find->stopped;
}

static void begin(finder *find, bool exact) {
    find->sink = (pcz_sink){.struct_size = sizeof find->sink,
                            .capacity = FINDER_BATCH,
                            .max_distance = PCZ_INDEX_HUGE,
                            .slots = find->slots,
                            .flush = flush};
    find->filtering = find->strict && !exact;
    find->stopped = false;
    find->fault = NULL;
}

static void scan_seats(finder *find) {
    begin(find, false);
    for (uint32_t slot = 0; slot < find->place->seats.count; slot++) {
        if (seats_hold(&find->place->seats, slot) && !pcz_sink_push(&find->sink, slot)) {
            return;
        }
    }
    flush(&find->sink);
}

/* An index that broke one rule may also have left something out, so its zone is scanned. */
static void finish(finder *find, pcz_status status) {
    if (find->sink.count > 0) {
        flush(&find->sink);
    }
    if (status == PCZ_OK && !find->fault) {
        return;
    }
    find->faults++;
    message_log(&find->world->log, PCZ_LOG_WARNING, "zone '%.200s': its index of type '%s' %s%s",
                zone_label(find->place), find->place->index->type->info.name,
                status == PCZ_OK ? find->fault : "failed a search: ",
                status == PCZ_OK ? "" : pcz_status_text(status));
    if (!find->stopped) {
        scan_seats(find);
    }
}

/* Whether the plugin is to be asked. If it cannot be, the zone has been scanned instead. */
static bool ready_to_ask(finder *find) {
    const zone_index *index = find->place->index;
    if (find->place->indexed_count == 0) {
        return false;
    }
    if (!index->state) {
        scan_seats(find);
        return false;
    }
    begin(find, index->type->table.flags & PCZ_TYPE_EXACT);
    return true;
}

void finder_cull(finder *find) {
    const zone_index *index = find->place->index;
    if (ready_to_ask(find)) {
        finish(find, index->type->table.cull(index->state, &find->region, &find->sink));
    }
}

void finder_cull_near_first(finder *find, pcz_vec3 eye) {
    const zone_index *index = find->place->index;
    float local[3];
    put_local(find->place, eye, local);
    if (ready_to_ask(find)) {
        finish(find, index->type->order->cull_near_first(index->state, &find->region, local,
                                                         &find->sink));
    }
}

static void cull_round_ray(finder *find, const zone *place, pcz_vec3 origin, pcz_vec3 direction,
                           double length, uint32_t mask) {
    const pcz_box bounds =
        box_between(origin, vec_along(origin, direction, lesser(length, FAR_AWAY)));
    const pcz_vec3 u = vec_perpendicular(direction);
    const pcz_vec3 v = vec_cross(direction, u);
    const pcz_plane walls[4] = {plane_through(origin, u), plane_through(origin, vec_scale(u, -1)),
                                plane_through(origin, v), plane_through(origin, vec_scale(v, -1))};
    finder_set_region(find, place, &bounds, mask);
    finder_add_planes(find, walls, 4);
    finder_cull(find);
}

void finder_shorten(finder *find, double length) {
    const double slack = slack_at(find->place, find->ray_origin);
    find->sink.max_distance = bounded_float(length * (1 + FLOAT_SLACK) + slack);
}

void finder_cast(finder *find, const zone *place, pcz_vec3 origin, pcz_vec3 direction,
                 double length, uint32_t mask, bool eager) {
    const zone_index *index = place->index;
    find->place = place;
    find->ray_origin = origin;
    if (!index->type->table.cast) {
        cull_round_ray(find, place, origin, direction, length, mask);
        return;
    }
    pcz_index_ray ray = {.struct_size = sizeof ray,
                         .mask = mask,
                         .direction = {(float)direction.x, (float)direction.y, (float)direction.z},
                         .margin = (float)slack_at(place, origin),
                         .eager = eager};
    put_local(place, origin, ray.origin);
    if (ready_to_ask(find)) {
        finder_shorten(find, length);
        finish(find, index->type->table.cast(index->state, &ray, &find->sink));
    }
}

void finder_note_repeat(finder *find, uint32_t node_index) {
    if (find->world->nodes.items[node_index].first_visit == NONE) {
        find->fault = FAULT_REPEAT;
    }
}
