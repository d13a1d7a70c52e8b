/* Overlap queries: which zones to search, and what in them the shape touches. */
#include "index/items.h"
#include "index/search.h"
#include "query/probe.h"
#include "query/query.h"
#include "query/surfaces.h"
#include "trace/warp.h"
#include "world/frame.h"
#include "world/gates.h"
#include "world/values.h"

typedef struct overlapper {
    index_search search;
    pcz_query *query;
    uint32_t mask, ignored;
    uint32_t given_zone; /* is searched too, even if the centre is just past one of its doors */
    bool out_of_memory;

    const probe *shape;    /* in the present zone's frame */
    const walk_beam *beam; /* that a hit must also meet, or null */
    pcz_zone zone;
    uint32_t reported; /* by that zone's index */
    bool sorted, with_surfaces;

    /* Beyond a warp: the shape as that moved it, and the plane that it came out through. */
    const probe *in_world;
    const pcz_plane *clip;
    pcz_plane world_clip, frame_clip;
    probe given, warped, in_frame;
} overlapper;

static bool take(index_search *search, const uint32_t *slots, uint32_t count) {
    overlapper *job = (overlapper *)search;
    pcz_query *query = job->query;
    const pcz_world *world = search->world;
    if (!array_reserve(&query->walk.allocator, &query->hits, count)) {
        job->out_of_memory = true;
        return false;
    }
    const slot_array table = search->zone->slots;
    const uint64_t tag = world->tag;
    const pcz_zone zone = job->zone;
    marks seen = query->node_marks;
    pcz_hit *out = query->hits.items + query->hits.count;
    for (const uint32_t *at = slots; at < slots + count; at++) {
        if (!search_holds(search, &table, *at)) {
            continue;
        }
        const zone_slot *held = &table.items[*at];
        const uint32_t index = held->node;
        if (__builtin_expect(!marks_has(&seen, index), true)) {
            marks_add(&seen, index);
            *out++ = (pcz_hit){{handle_pack(tag, held->generation, index)}, held->id, zone, 0};
        } else if (!job->beam && !job->clip && world->warp_count == 0 && index != job->ignored) {
            search_note_repeat(search, index);
        }
    }
    query->hits.count = (uint32_t)(out - query->hits.items);
    job->reported += count;
    return true;
}

static inline bool meets(const overlapper *job, const pcz_box *box) {
    return probe_meets_box(job->shape, box) &&
           (!job->beam || beam_meets_box(&job->query->walk, job->beam, box)) &&
           (!job->clip || plane_box_front(job->clip, box) >= 0);
}

/* Drops the hits from `first` on that the index found only because floats are coarse, or because it
 * is not exact. */
static void test_again(overlapper *job, uint32_t first) {
    pcz_query *query = job->query;
    const pcz_world *world = job->search.world;
    pcz_hit *hits = query->hits.items;
    for (uint32_t i = first; i < query->hits.count; i++) {
        node_prefetch(&world->nodes.items[handle_index(hits[i].node.bits)]);
    }
    uint32_t kept = first;
    for (uint32_t i = first; i < query->hits.count; i++) {
        const uint32_t index = handle_index(hits[i].node.bits);
        const node_record *node = &world->nodes.items[index];
        const pcz_box box = node_box_in(world, node, job->search.zone->frame);
        if ((node->mask & job->mask) && meets(job, &box)) {
            hits[kept++] = hits[i];
        } else {
            marks_remove(&query->node_marks, index);
        }
    }
    query->hits.count = kept;
}

/* Testing again would fetch every node, so the index is asked how many of its finds reach further
 * into the shape than floats could err. Returns how far that is, or zero if it cannot tell. */
static float margin_of_doubt(const overlapper *job, const zone_record *zone) {
    const probe *shape = job->shape;
    if (job->beam || job->clip || !(zone->index->type->table.flags & PCZ_TYPE_EXACT) ||
        (shape->kind != PROBE_SPHERE && shape->kind != PROBE_ALIGNED_BOX)) {
        return 0;
    }
    const pcz_vec3 half = box_half_size(&shape->bounds);
    const double size = vec_magnitude(vec_sub(shape->center, zone->origin)) + vec_magnitude(half);
    const double doubt = 2 * zone->most_slack + 8 * FLOAT_SLACK * size;
    return doubt < lesser(lesser(half.x, half.y), half.z) ? (float)doubt : 0;
}

static void enter_frame(overlapper *job, uint32_t frame_index) {
    job->shape = job->in_world;
    job->clip = job->clip ? &job->world_clip : NULL;
    if (frame_index != WORLD_FRAME) {
        const pcz_transform change = frame_change(job->search.world, WORLD_FRAME, frame_index);
        probe_move(job->in_world, &change, &job->in_frame);
        job->shape = &job->in_frame;
        if (job->clip) {
            job->frame_clip = rigid_plane(&change, job->world_clip);
            job->clip = &job->frame_clip;
        }
    }
}

static void enter_leg(overlapper *job, const warp_leg *leg) {
    probe_move(&job->given, &leg->warp, &job->warped);
    job->in_world = &job->warped;
}

static bool take_echo(void *user, const echo *found) {
    overlapper *job = user;
    pcz_query *query = job->query;
    if (marks_has(&query->node_marks, found->node) || !meets(job, &found->box)) {
        return true;
    }
    const pcz_box both = box_intersection(found->box, job->shape->bounds);
    if (plane_box_front(&found->exit->opening.plane, &both) < 0) {
        return true;
    }
    const pcz_object object = node_object(job->search.world, found->node);
    const double distance =
        job->sorted ? vec_distance(box_center(&found->box), job->shape->center) : 0;
    if (!array_push(&query->walk.allocator, &query->hits,
                    (pcz_hit){object.node, object.id, job->zone, distance})) {
        job->out_of_memory = true;
        return false;
    }
    marks_add(&query->node_marks, found->node);
    return true;
}

static void measure_from(overlapper *job, uint32_t first) {
    for (uint32_t i = first; job->sorted && i < job->query->hits.count; i++) {
        pcz_hit *hit = &job->query->hits.items[i];
        hit->distance =
            vec_distance(node_world_center(job->search.world, handle_index(hit->node.bits)),
                         job->in_world->center);
    }
}

static void search_zone(overlapper *job, uint32_t index) {
    const zone_record *zone = &job->search.world->zones.items[index];
    search_prefetch_slots(zone);
    enter_frame(job, zone->frame);
    const probe *shape = job->shape;
    job->zone = zone_handle(job->search.world, index);
    search_set_region(&job->search, zone, &shape->bounds, job->mask);
    search_add_planes(&job->search, shape->planes, shape->plane_count);
    if (job->beam && job->beam->plane_count + shape->plane_count <= PCZ_REGION_MAX_PLANES) {
        search_add_planes(&job->search, &job->query->walk.planes.items[job->beam->first_plane],
                          job->beam->plane_count);
    }
    if (shape->kind == PROBE_SPHERE) {
        search_set_sphere(&job->search, shape->center, shape->radius);
    }
    const uint32_t first = job->query->hits.count;
    job->reported = 0;
    job->search.region.margin = margin_of_doubt(job, zone);
    search_cull(&job->search);
    if (job->reported > 0 && (job->search.region.margin == 0 || job->search.faults ||
                              job->search.sink.deep_count != job->reported)) {
        test_again(job, first);
    }
    measure_from(job, first);
    if (job->with_surfaces && zone->index->surface) {
        const surface_overlap overlap = {index, job->mask, shape, job->beam, job->clip};
        job->out_of_memory |= !surface_add_overlap(job->query, job->search.world, &overlap);
    }
    if (job->search.world->warp_count > 0) {
        echoes_each(job->search.world, zone, &shape->bounds, job->mask, take_echo, job);
    }
}

static bool reach_zone(pcz_query *query, uint32_t index) {
    if (!array_push(&query->walk.allocator, &query->zones, index)) {
        return false;
    }
    marks_add(&query->zone_marks, index);
    return true;
}

/* Notes a leg for each warp of the zone that the shape goes into from the front. */
static bool note_warps(overlapper *job, const zone_record *zone, const warp_leg *leg,
                       pcz_channels through) {
    pcz_query *query = job->query;
    const pcz_world *world = job->search.world;
    EACH_GATE (world, &zone->warps, &job->shape->bounds, gate) {
        const double height = plane_distance(&gate->opening.plane, job->shape->center);
        if (!gate_passes(gate, through) || height < (leg ? gate->opening.tolerance : 0) ||
            !probe_meets_opening(job->shape, &gate->opening)) {
            continue;
        }
        if (query->overlap_legs.count == PCZ_MAX_WARPS ||
            (leg && leg->depth == PCZ_MAX_WARP_DEPTH)) {
            query->answer.exact = false;
            continue;
        }
        overlap_leg next = {{warp_in_world(world, gate), 1}, warp_exit(world, gate)};
        if (leg) {
            next.warps = (warp_leg){affine_compose(&next.warps.warp, &leg->warp), leg->depth + 1};
        }
        if (!array_push(&query->walk.allocator, &query->overlap_legs, next)) {
            return false;
        }
    }
    return true;
}

static inline bool meets_door(const pcz_world *world, const probe *shape, const gate_entry *entry) {
    if (shape->kind == PROBE_ALIGNED_BOX) {
        return entry_meets_box(world, entry, &shape->bounds);
    }
    if (shape->kind == PROBE_SPHERE && entry->facing) {
        const pcz_box flat = entry_flat_box(entry);
        const double reach = shape->radius + OPENING_PAST * entry->tolerance;
        return box_distance2(&flat, shape->center) <= reach * reach;
    }
    return probe_meets_opening(shape, &world->gates.items[entry->gate].opening);
}

/* `leg` is null before any warp. */
static bool flood(overlapper *job, uint32_t start, const warp_leg *leg, pcz_channels through) {
    pcz_query *query = job->query;
    const pcz_world *world = job->search.world;
    query->zones.count = 0;
    bool done = reach_zone(query, start) &&
                (leg || job->given_zone == start || reach_zone(query, job->given_zone));
    for (uint32_t i = 0; done && i < query->zones.count; i++) {
        const uint32_t index = query->zones.items[i];
        zone_prefetch(&world->zones.items[index]);
        search_zone(job, index);
        done = world->warp_count == 0 || note_warps(job, &world->zones.items[index], leg, through);
        EACH_ENTRY (world, &world->zones.items[index].gates, &job->shape->bounds, entry) {
            if (entry->target != NONE && !(entry->stops & through) &&
                !marks_has(&query->zone_marks, entry->target) &&
                meets_door(world, job->shape, entry)) {
                done = done && reach_zone(query, entry->target);
            }
        }
    }
    for (uint32_t i = 0; i < query->zones.count; i++) {
        marks_wipe(&query->zone_marks, query->zones.items[i]);
    }
    return done;
}

static bool spread_connected(overlapper *job, uint32_t start, pcz_channels through) {
    pcz_query *query = job->query;
    const pcz_world *world = job->search.world;
    query->overlap_legs.count = 0;
    bool done = flood(job, start, NULL, through);
    for (uint32_t i = 0; done && i < query->overlap_legs.count; i++) {
        const overlap_leg leg = query->overlap_legs.items[i];
        enter_leg(job, &leg.warps);
        job->world_clip = rigid_plane(frame_world(world, world->zones.items[leg.exit->zone].frame),
                                      leg.exit->opening.plane);
        job->clip = &job->world_clip;
        done = flood(job, leg.exit->zone, &leg.warps, through);
    }
    return done;
}

static bool spread_in_sight(overlapper *job, uint32_t start, pcz_channels through) {
    portal_walk *walk = &job->query->walk;
    const probe *shape = &job->given;
    walk_lens *lens = walk_begin(walk, job->search.world, through, DEFAULT_BUDGET, false)
                          ? walk_next_lens(walk)
                          : NULL;
    if (!lens) {
        return false;
    }
    const pcz_vec3 farthest = vec_max(vec_sub(shape->bounds.max, shape->center),
                                      vec_sub(shape->center, shape->bounds.min));
    lens_of_point(lens, WORLD_FRAME, shape->center,
                  shape->kind == PROBE_SPHERE ? shape->radius : vec_length(farthest));
    lens->bounds = shape->bounds;
    for (uint32_t i = 0; i < shape->plane_count && i < MOST_CAPS; i++) {
        lens_add_cap(lens, shape->planes[i], PCZ_PLANE_EXTRA);
    }
    if (!walk_start(walk, start) || !walk_start(walk, job->given_zone) ||
        !walk_start_at_doorways(walk) || !walk_run(walk) || !walk_follow_warps(walk)) {
        return false;
    }
    for (uint32_t i = 0; i < walk->beams.count; i++) {
        job->beam = &walk->beams.items[i];
        const uint32_t leg = walk->lenses.items[job->beam->lens].leg;
        if (leg) {
            enter_leg(job, &walk->legs.items[leg - 1]);
        }
        search_zone(job, job->beam->zone);
    }
    job->query->answer.exact = !walk->widened && !walk->cut_short;
    return true;
}

static bool spread(overlapper *job, const pcz_overlap_desc *desc, uint32_t start) {
    const pcz_world *world = job->search.world;
    const pcz_channels through = desc->through ? desc->through : PCZ_CHANNEL_QUERIES;
    if (desc->spread == PCZ_SPREAD_CONNECTED) {
        return spread_connected(job, start, through);
    }
    if (desc->spread == PCZ_SPREAD_IN_SIGHT) {
        return spread_in_sight(job, start, through);
    }
    for (uint32_t i = 0; i < world->zones.count; i++) {
        if (world->zones.items[i].head.state & PUBLISHED) {
            search_zone(job, i);
        }
    }
    return true;
}

static bool search_globals(overlapper *job, uint32_t start) {
    const pcz_world *world = job->search.world;
    const uint32_t first = job->query->hits.count;
    job->in_world = &job->given;
    job->clip = NULL;
    ID_SET_EACH (&world->globals, index) {
        const node_record *node = &world->nodes.items[index];
        const pcz_box box = node_box(node);
        enter_frame(job, node_frame(world, node));
        if ((node->mask & job->mask) && index != job->ignored &&
            probe_meets_box(job->shape, &box) &&
            !array_push(&job->query->walk.allocator, &job->query->hits,
                        (pcz_hit){node_handle(world, index), node_id(world, node),
                                  zone_handle(world, start), 0})) {
            return false;
        }
    }
    measure_from(job, first);
    return true;
}

pcz_status pcz_query_overlap(pcz_query *query, const pcz_world *world, const pcz_overlap_desc *desc,
                             const pcz_hits **out) {
    overlapper job;
    uint32_t start;
    TRY(query_begin(query, world, desc, out));
    CHECK_RESERVED(desc, &query->error);
    if (desc->spread > PCZ_SPREAD_EVERYWHERE || desc->order > PCZ_ORDER_NEAR_FIRST) {
        return FAIL(&query->error, PCZ_ERROR_ARGUMENT, "the query has an unknown spread or order");
    }
    TRY(surfaces_check_flags(desc->flags, &query->error));
    TRY(channels_check(desc->through, &query->error));
    TRY(probe_of_desc(desc, &job.given, &query->error));
    TRY(node_resolve_optional(world, desc->ignore, &job.ignored, &query->error));
    TRY(query_start_zone(query, world, desc->zone, desc->center, &start));
    search_init(&job.search, world, false, take);
    job.search.checks_slots = true;
    job.query = query;
    job.given_zone = desc->zone.bits ? handle_index(desc->zone.bits) : start;
    job.mask = desc->mask ? desc->mask : UINT32_MAX;
    job.out_of_memory = false;
    job.beam = NULL;
    job.clip = NULL;
    job.in_world = &job.given;
    job.with_surfaces = desc->flags & PCZ_QUERY_SURFACES;
    job.sorted = desc->order != PCZ_ORDER_ANY;
    if (job.ignored != NONE) {
        marks_add(&query->node_marks, job.ignored); /* as if it had been found already */
    }
    const bool done = spread(&job, desc, start) && search_globals(&job, start);
    if (job.ignored != NONE) {
        marks_remove(&query->node_marks, job.ignored);
    }
    const double sign = !job.sorted ? 0 : desc->order == PCZ_ORDER_BACK_TO_FRONT ? -1 : 1;
    return query_finish(query, !done || job.out_of_memory, sign, job.search.faults, out);
}
