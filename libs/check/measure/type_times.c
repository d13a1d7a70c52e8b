/* Times each zone type in each zone. A zone's share of a cull is too small to time where it is, so
 * its boxes are copied to a world of one zone for each type, and its searches are made again there.
 */
#include "check/measure/measurer.h"

#include <stdlib.h>

enum { KEPT_SEARCHES = 64, LEAST_CULLS = 128, PASSES = 7 };

#define WINNING_RATIO 0.9 /* anything closer could be noise */

pcz_status type_times_note_searches(measurer *job, uint32_t view, const pcz_visible *visible) {
    if (!array_fit_zeroed(&job->all.allocator, &job->search_counts, job->all.rooms.count)) {
        return PCZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < visible->beam_count; i++) {
        const pcz_beam *beam = &visible->beams[i];
        const room_entry *room = inventory_room(&job->all, beam->zone);
        zone_search search = {room ? (uint32_t)(room - job->all.rooms.items) : 0, .view = view};
        if (!room || job->search_counts.items[search.room]++ >= KEPT_SEARCHES) {
            continue;
        }
        for (uint32_t k = 0; beam->parent != i && k < beam->plane_count && k < PCZ_MAX_VIEW_PLANES;
             k++) {
            search.planes[search.plane_count++] = beam->planes[k];
        }
        if (!array_push(&job->all.allocator, &job->searches, search)) {
            return PCZ_ERROR_MEMORY;
        }
    }
    return PCZ_OK;
}

typedef struct contender {
    const pcz_type_info *type;
    pcz_world *world; /* null if the type cannot be made */
    uint64_t found;
} contender;

typedef struct contest {
    measurer *job;
    ARRAY(contender) contenders;
    ARRAY(pcz_object) objects;
    ARRAY(pcz_node_desc) boxes;
    const room_entry *room;
    const zone_search *searches;
    uint32_t search_count;
} contest;

static bool has_surface(const pcz_world *world, pcz_zone zone) {
    return pcz_zone_geometry_bounds(world, zone, &(pcz_box){0}) == PCZ_OK;
}

static pcz_status copy_boxes(contest *match) {
    const inventory *all = &match->job->all;
    uint32_t count = 0;
    match->boxes.count = 0;
    TRY(pcz_zone_nodes(all->world, match->room->zone, NULL, 0, &count));
    if (!array_reserve(&all->allocator, &match->objects, count) ||
        !array_reserve(&all->allocator, &match->boxes, count)) {
        return PCZ_ERROR_MEMORY;
    }
    TRY(pcz_zone_nodes(all->world, match->room->zone, match->objects.items, count, &(uint32_t){0}));
    for (uint32_t i = 0; i < count; i++) {
        const object_state *state = targets_object(match->job, match->objects.items[i].node);
        if (state) {
            const pcz_box *box = &all->objects.items[state - match->job->objects.items].bounds;
            array_put(&match->boxes,
                      (pcz_node_desc){.position = box_center(box),
                                      .bounds = box_around(vec_splat(0), box_half_size(box))});
        }
    }
    return PCZ_OK;
}

static void ignore_line(void *user, pcz_log_level level, const char *text) {
    (void)user, (void)level, (void)text;
}

/* A zone's own type has its options, unless they make a surface. */
static pcz_status enter(const contest *match, contender *entrant) {
    const inventory *all = &match->job->all;
    const pcz_zone_desc *zone = &match->room->desc;
    const bool is_own =
        strcmp(zone->type, entrant->type->name) == 0 && !has_surface(all->world, match->room->zone);
    const pcz_world_desc desc = {.zone_type = entrant->type->name,
                                 .options = zone->options,
                                 .option_count = is_own ? zone->option_count : 0,
                                 .allocator = all->allocator,
                                 .log = {.write = ignore_line}};
    const pcz_status status =
        pcz_world_create((pcz_registry *)pcz_world_registry(all->world), &desc, &entrant->world);
    if (status != PCZ_OK) {
        return status == PCZ_ERROR_MEMORY ? status : PCZ_OK;
    }
    TRY(pcz_node_create_many(entrant->world, match->boxes.items, match->boxes.count, NULL));
    return pcz_world_update(entrant->world, NULL);
}

/* Lowers `us` to the time of one search, if this pass is the quickest yet. */
static pcz_status run_pass(const contest *match, contender *entrant, double *us) {
    const uint32_t count = (LEAST_CULLS / match->search_count + 1) * match->search_count;
    pcz_view_desc desc = {0};
    entrant->found = 0;
    const double start = thread_microseconds();
    for (uint32_t i = 0; i < count; i++) {
        const zone_search *search = &match->searches[i % match->search_count];
        const pcz_visible *visible = NULL;
        desc.camera = match->job->cameras.items[search->view];
        desc.camera.zone = pcz_world_default_zone(entrant->world);
        desc.planes = search->planes;
        desc.plane_count = search->plane_count;
        TRY(pcz_view_cull(match->job->plain_view, entrant->world, &desc, &visible));
        entrant->found += visible->object_count;
    }
    *us = fmin(*us, (thread_microseconds() - start) / count);
    return PCZ_OK;
}

/* A type that can make surfaces has to beat the best of the others, since it mostly wraps one. */
static const char *choose_better(const contest *match, const pcz_type_time *times) {
    const pcz_level *level = match->job->all.level;
    const pcz_zone zone = match->room->zone;
    if (has_surface(match->job->all.world, zone) || pcz_level_missing_type(level, zone)) {
        return NULL;
    }
    double own = INFINITY, best = INFINITY;
    const char *winner = NULL;
    for (uint32_t i = 0; i < match->contenders.count; i++) {
        const contender *each = &match->contenders.items[i];
        const double us = times[i].us / (each->type->makes_surfaces ? WINNING_RATIO : 1);
        if (!each->world || times[i].loses_objects) {
            continue;
        }
        if (strcmp(each->type->name, match->room->desc.type) == 0) {
            own = times[i].us;
        } else if (us < best && !has_surface(each->world, pcz_world_default_zone(each->world))) {
            best = us;
            winner = each->type->name;
        }
    }
    return best < WINNING_RATIO * own ? winner : NULL;
}

/* The types take turns, so that a busy moment slows them all. */
static pcz_status time_zone(contest *match, pcz_type_time *times) {
    measurer *job = match->job;
    contender *contenders = match->contenders.items;
    const uint32_t count = match->contenders.count;
    TRY(copy_boxes(match));
    for (uint32_t i = 0; i < count; i++) {
        times[i] = (pcz_type_time){.type = contenders[i].type->name, .us = NAN};
        TRY(enter(match, &contenders[i]));
    }
    uint64_t most_found = 0;
    for (uint32_t turn = 0; turn < PASSES * count; turn++) {
        contender *each = &contenders[turn % count];
        TRY(each->world ? run_pass(match, each, &times[turn % count].us) : PCZ_OK);
        most_found = each->world && each->found > most_found ? each->found : most_found;
    }
    const double searches_in_view =
        (double)job->search_counts.items[match->searches->room] / job->cameras.count;
    for (uint32_t i = 0; i < count; i++) {
        times[i].us *= searches_in_view;
        times[i].loses_objects = contenders[i].world && contenders[i].found < most_found;
        job->result->types.items[i].us += times[i].us;
        job->result->types.items[i].loses_objects |= times[i].loses_objects;
    }
    array_put(&job->result->zones, (pcz_zone_times){match->room->zone, times,
                                                    .better_type = choose_better(match, times)});
    return PCZ_OK;
}

static bool list_contenders(contest *match) {
    const inventory *all = &match->job->all;
    const pcz_plugin_info *plugin = NULL;
    bool done = true;
    for (uint32_t i = 0; (plugin = pcz_registry_plugin(pcz_world_registry(all->world), i)); i++) {
        for (uint32_t k = 0; done && k < plugin->type_count; k++) {
            done = array_push(&all->allocator, &match->contenders,
                              (contender){.type = plugin->types[k]}) &&
                   array_push(&all->allocator, &match->job->result->types,
                              (pcz_type_time){.type = plugin->types[k]->name});
        }
    }
    return done;
}

static int by_room(const void *first, const void *second) {
    const zone_search *a = first, *b = second;
    return a->room != b->room ? (a->room > b->room) - (a->room < b->room)
                              : (a->view > b->view) - (a->view < b->view);
}

static pcz_status time_zones(contest *match) {
    measurer *job = match->job;
    measurement *result = job->result;
    uint32_t reached = 0;
    for (uint32_t i = 0; i < job->search_counts.count; i++) {
        reached += job->search_counts.items[i] > 0;
    }
    if (!list_contenders(match) || !array_reserve(&result->allocator, &result->zones, reached) ||
        !array_reserve(&result->allocator, &result->zone_types,
                       (uint64_t)reached * result->types.count)) {
        return PCZ_ERROR_MEMORY;
    }
    if (reached > 0) {
        qsort(job->searches.items, job->searches.count, sizeof(zone_search), by_room);
    }
    pcz_status status = PCZ_OK;
    for (uint32_t at = 0; status == PCZ_OK && at < job->searches.count; at += match->search_count) {
        measurer_report(job, "timing zone types", (double)at / job->searches.count);
        match->searches = &job->searches.items[at];
        match->room = &job->all.rooms.items[match->searches->room];
        const uint32_t made = job->search_counts.items[match->searches->room];
        match->search_count = made < KEPT_SEARCHES ? made : KEPT_SEARCHES;
        status = time_zone(match, result->zone_types.items + result->zone_types.count);
        result->zone_types.count += result->types.count;
        for (uint32_t i = 0; i < match->contenders.count; i++) {
            pcz_world_destroy(match->contenders.items[i].world);
            match->contenders.items[i].world = NULL;
        }
    }
    return status;
}

pcz_status type_times_take(measurer *job) {
    contest match = {.job = job};
    const pcz_status status = time_zones(&match);
    array_release(&job->all.allocator, &match.contenders);
    array_release(&job->all.allocator, &match.objects);
    array_release(&job->all.allocator, &match.boxes);
    return status;
}
