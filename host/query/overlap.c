/* Overlap queries: which zones to search, and what in them the shape touches. */
#include "query/probe.h"
#include "query/query.h"
#include "scene/edit.h"
#include "scene/finder.h"
#include "scene/frame.h"
#include "scene/gates.h"

typedef struct overlapper {
    finder find;
    pcz_query *query;
    uint32_t mask, ignored;
    bool out_of_memory;

    const probe *shape; /* in the present zone's frame */
    const beam *ray;    /* that a hit must also meet, or null */
    pcz_zone zone;
    probe in_world, in_frame;
} overlapper;

static bool take(finder *find, const uint32_t *slots, uint32_t count) {
    overlapper *job = (overlapper *)find;
    pcz_query *query = job->query;
    const pcz_world *world = find->world;
    if (!array_reserve(&query->walk.allocator, &query->hits, count)) {
        job->out_of_memory = true;
        return false;
    }
    finder_prefetch_nodes(find, slots, count);
    for (uint32_t i = 0; i < count; i++) {
        const seat *spot = &find->place->seats.items[slots[i]];
        const node *item = &world->nodes.items[spot->node];
        const pcz_box box = node_box_in(world, item, find->place->frame);
        if (!(item->mask & job->mask) || spot->node == job->ignored ||
            !probe_meets_box(job->shape, &box) ||
            (job->ray && !beam_meets_box(&query->walk, job->ray, &box))) {
            continue;
        }
        if (marks_add_new(&query->node_marks, spot->node)) {
            array_put(&query->hits,
                      (pcz_hit){seat_object(world, spot).node, spot->id, job->zone, 0});
        } else if (!job->ray) {
            finder_note_repeat(find, spot->node);
        }
    }
    return true;
}

static void enter_frame(overlapper *job, uint32_t space) {
    job->shape = &job->in_world;
    if (space != WORLD_FRAME) {
        const pcz_transform change = frame_change(job->find.world, WORLD_FRAME, space);
        probe_move(&job->in_world, &change, &job->in_frame);
        job->shape = &job->in_frame;
    }
}

static void search_zone(overlapper *job, uint32_t index) {
    const zone *place = &job->find.world->zones.items[index];
    enter_frame(job, place->frame);
    const probe *shape = job->shape;
    job->zone = zone_handle(job->find.world, index);
    finder_set_region(&job->find, place, &shape->bounds, job->mask);
    finder_add_planes(&job->find, shape->planes, shape->plane_count);
    if (job->ray && job->ray->plane_count + shape->plane_count <= PCZ_REGION_MAX_PLANES) {
        finder_add_planes(&job->find, &job->query->walk.planes.items[job->ray->first_plane],
                          job->ray->plane_count);
    }
    if (shape->kind == PROBE_SPHERE) {
        finder_set_sphere(&job->find, shape->center, shape->radius);
    }
    finder_cull(&job->find);
}

static bool reach_zone(pcz_query *query, uint32_t index) {
    if (!array_push(&query->walk.allocator, &query->zones, index)) {
        return false;
    }
    marks_add(&query->zone_marks, index);
    return true;
}

static bool spread_connected(overlapper *job, uint32_t start, pcz_channels through) {
    pcz_query *query = job->query;
    const pcz_world *world = job->find.world;
    query->zones.count = 0;
    bool done = reach_zone(query, start);
    for (uint32_t i = 0; done && i < query->zones.count; i++) {
        const uint32_t index = query->zones.items[i];
        search_zone(job, index);
        EACH_GATE (world, &world->zones.items[index], box_test_box, &job->shape->bounds, door) {
            if (gate_passes(door, through) && !marks_has(&query->zone_marks, door->target) &&
                probe_meets_opening(job->shape, &door->way)) {
                done = done && reach_zone(query, door->target);
            }
        }
    }
    for (uint32_t i = 0; i < query->zones.count; i++) {
        marks_wipe(&query->zone_marks, query->zones.items[i]);
    }
    return done;
}

static bool spread_in_sight(overlapper *job, uint32_t start, pcz_channels through) {
    walk *way = &job->query->walk;
    const probe *shape = &job->in_world;
    lens *optic = walk_begin(way, job->find.world, through, DEFAULT_BUDGET, false)
                      ? walk_next_lens(way)
                      : NULL;
    if (!optic) {
        return false;
    }
    const pcz_vec3 farthest = vec_max(vec_sub(shape->bounds.max, shape->center),
                                      vec_sub(shape->center, shape->bounds.min));
    lens_of_point(optic, WORLD_FRAME, shape->center,
                  shape->kind == PROBE_SPHERE ? shape->radius : vec_length(farthest));
    optic->bounds = shape->bounds;
    for (uint32_t i = 0; i < shape->plane_count && i < MOST_CAPS; i++) {
        lens_add_cap(optic, shape->planes[i], PCZ_PLANE_EXTRA);
    }
    if (!walk_start(way, start) || !walk_start_at_doorways(way) || !walk_run(way)) {
        return false;
    }
    for (uint32_t i = 0; i < way->beams.count; i++) {
        job->ray = &way->beams.items[i];
        search_zone(job, job->ray->zone);
    }
    job->query->answer.exact = !way->widened;
    return true;
}

static bool spread(overlapper *job, const pcz_overlap_desc *desc, uint32_t start) {
    const pcz_world *world = job->find.world;
    const pcz_channels through = desc->through ? desc->through : PCZ_QUERIES;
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
    const pcz_world *world = job->find.world;
    ID_SET_EACH (&world->globals, index) {
        const node *item = &world->nodes.items[index];
        const pcz_box box = node_box(item);
        enter_frame(job, node_frame(world, item));
        if ((item->mask & job->mask) && index != job->ignored &&
            probe_meets_box(job->shape, &box) &&
            !array_push(
                &job->query->walk.allocator, &job->query->hits,
                (pcz_hit){node_handle(world, index), item->id, zone_handle(world, start), 0})) {
            return false;
        }
    }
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
    TRY(channels_check(desc->through, &query->error));
    TRY(probe_of_desc(desc, &job.in_world, &query->error));
    TRY(node_resolve_optional(world, desc->ignore, &job.ignored, &query->error));
    TRY(query_start_zone(query, world, desc->zone, desc->center, &start));
    finder_init(&job.find, world, false, take);
    job.query = query;
    job.mask = desc->mask ? desc->mask : UINT32_MAX;
    job.out_of_memory = false;
    job.ray = NULL;
    const bool done = spread(&job, desc, start) && search_globals(&job, start);

    double sign = 0;
    if (desc->order != PCZ_ORDER_ANY) {
        sign = desc->order == PCZ_ORDER_BACK_TO_FRONT ? -1 : 1;
        for (uint32_t i = 0; i < query->hits.count; i++) {
            pcz_hit *hit = &query->hits.items[i];
            hit->distance =
                vec_distance(node_world_center(world, handle_index(hit->node.bits)), desc->center);
        }
    }
    return query_finish(query, !done || job.out_of_memory, sign, job.find.faults, out);
}
