/* Choosing what to draw into an eye's buffer, and drawing it nearest first. Only what the view
 * would list may hide anything, and only where that is drawn. */
#include "occlusion/blockers.h"
#include "view/view.h"
#include "world/frame.h"
#include "world/gates.h"
#include "zone/surface.h"

/* How many strokes are chosen against the buffer as it is, before they are drawn. */
enum { BATCH = 16 };

/* In pixels. A chunk that may be farther than this from its true surface is not drawn. */
#define MOST_ERROR 4.0

/* A diagonal, as a share of its distance. */
#define LARGE 0.2

/* A small node is drawn only if what is behind it is this many times as far. */
#define LEAST_ROOM_BEHIND 1.6f

typedef struct zone_job {
    pcz_view *view;
    studio *tools;
    view_eye *eye;
    const reached_zone *known;
    const zone_record *zone;
    const walk_lens *lens; /* in the zone's frame */
    pcz_transform to_camera;
    pixel_rect scissor;
    double pixels_per_unit;
    float surface_slack; /* one for all chunks, so that their seams match */
    bool out_of_memory;
} zone_job;

/* The first of the eye's unblocked beams in the zone, from `at` on; or NONE. */
static uint32_t own_beam_from(const zone_job *job, uint32_t at) {
    const walk_beam *beams = job->view->walk.beams.items;
    while (at != NONE && (eye_of_beam(&job->view->occlusion, &beams[at]) != job->eye ||
                          beam_is_blocked(&job->view->occlusion, at))) {
        at = beams[at].next_in_zone;
    }
    return at;
}

#define EACH_OWN_BEAM(job, at)                                                                     \
    for (uint32_t at = own_beam_from(job, (job)->known->first_beam); (at) != NONE;                 \
         (at) = own_beam_from(job, (job)->view->walk.beams.items[at].next_in_zone))

/* What has gone into a teleporter is drawn at its other end. */
static bool is_in_teleporter(const zone_job *job, const pcz_box *box) {
    EACH_GATE (job->view->walk.world, &job->zone->warps, box, gate) {
        if (!warp_is_mirror(gate)) {
            return true;
        }
    }
    return false;
}

typedef struct node_search {
    index_search search; /* first */
    zone_job *job;
    const walk_beam *beam;
    box_sieve large;
} node_search;

static bool take_nodes(index_search *search, const uint32_t *slots, uint32_t count) {
    const node_search *find = (const node_search *)search;
    zone_job *job = find->job;
    const portal_walk *walk = &job->view->walk;
    const pcz_world *world = walk->world;
    uint32_t chosen[SEARCH_BATCH];
    uint32_t chosen_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        chosen[chosen_count] = slots[i];
        chosen_count += role_of(world, job->zone->slots.items[slots[i]].node).blocker != 0;
    }
    chosen_count = sieve_slots(&find->large, search, chosen, chosen_count, chosen);
    job->out_of_memory |= !array_reserve(&walk->allocator, &job->tools->hiders, chosen_count);
    for (uint32_t i = 0; i < chosen_count && !job->out_of_memory; i++) {
        const uint32_t index = job->zone->slots.items[chosen[i]].node;
        const pcz_box box = node_box_in(world, &world->nodes.items[index], job->zone->frame);
        if (beam_lists_box(walk, find->beam, &box, index) &&
            (world->warp_count == 0 || !is_in_teleporter(job, &box)) &&
            marks_add_new(&job->view->node_marks, index)) {
            array_put(&job->tools->hiders, (hider){box, index, NONE});
        }
    }
    return !job->out_of_memory;
}

static void find_nodes(zone_job *job) {
    pcz_view *view = job->view;
    node_search find;
    search_init(&find.search, view->walk.world, true, take_nodes);
    find.job = job;
    EACH_OWN_BEAM(job, at) {
        find.beam = &view->walk.beams.items[at];
        sieve_of_large(view, find.beam, &find.large);
        search_set_beam(&find.search, &view->walk, find.beam,
                        view->mask | view->occlusion.settings.stand_in_mask);
        search_cull_sieved(&find.search, &find.large.sieve);
    }
    for (uint32_t i = 0; i < job->tools->hiders.count; i++) {
        marks_wipe(&view->node_marks, job->tools->hiders.items[i].node);
    }
}

typedef struct chunk_finder {
    pcz_geometry_search search; /* first */
    zone_job *job;
} chunk_finder;

static bool wants_chunk(pcz_geometry_search *search, const pcz_geometry_box *own_box) {
    const zone_job *job = ((const chunk_finder *)search)->job;
    const pcz_box box = box_of_geometry(own_box);
    EACH_OWN_BEAM(job, at) {
        if (beam_lists_box(&job->view->walk, &job->view->walk.beams.items[at], &box, NONE)) {
            return true;
        }
    }
    return false;
}

/* The chunks are those that the caller will draw. Each is taken as smaller by its error, so that it
 * hides no more than the true surface would. */
static bool take_chunk(pcz_geometry_search *search, const pcz_geometry_chunk *chunk) {
    zone_job *job = ((chunk_finder *)search)->job;
    const pcz_allocator *allocator = &job->view->walk.allocator;
    const pcz_box box = box_of_geometry(&chunk->box);
    const double distance = job->lens->parallel ? 1 : sqrt(box_distance2(&box, job->lens->eye));
    const double error = chunk->error == 0 ? 0 : chunk->error * job->pixels_per_unit / distance;
    if (!(error >= 0 && error <= MOST_ERROR) || !vec_is_valid(box.min) || !vec_is_valid(box.max)) {
        return true;
    }
    job->surface_slack = most_float(job->surface_slack, (float)error + PIXEL_SLACK);
    job->out_of_memory |= !array_push(allocator, &job->tools->chunks, *chunk) ||
                          !array_push(allocator, &job->tools->hiders,
                                      (hider){box, NONE, job->tools->chunks.count - 1});
    return !job->out_of_memory;
}

static void find_chunks(zone_job *job) {
    const depth_buffer *buffer = &job->eye->buffer;
    const walk_lens *lens = job->lens;
    const double tallness = vec_length(vec_cross(lens->x.normal, lens->forward)) /
                            vec_length(vec_cross(lens->y.normal, lens->forward));
    job->pixels_per_unit = pixels_per_unit(lens, greater(buffer->height, buffer->width * tallness));
    const chunk_levels levels = chunk_levels_of(job->view, job->view->occlusion.settings.detail);
    chunk_finder find = {chunk_search_of(job->view, &levels, job->zone), job};
    find.search.wants = wants_chunk;
    find.search.take = take_chunk;
    surface_chunks(job->zone->index, &find.search);
}

static bool sort_hiders(zone_job *job, hider *hiders, uint32_t count) {
    rank *ranks =
        ranking_begin(&job->view->walk.allocator, &job->view->order, count, sizeof *hiders);
    const pcz_plane ahead = plane_through(job->lens->eye, job->lens->forward);
    for (uint32_t i = 0; ranks && i < count; i++) {
        const double key = job->lens->parallel ? plane_box_back(&ahead, &hiders[i].box)
                                               : box_distance2(&hiders[i].box, job->lens->eye);
        ranks[i] = (rank){key, hiders[i].node == NONE ? ~hiders[i].chunk : hiders[i].node, i};
    }
    if (ranks) {
        ranking_apply(&job->view->order, hiders, count, sizeof *hiders);
    }
    return ranks != NULL;
}

static void draw_batch(const zone_job *job) {
    view_eye *eye = job->eye;
    if (eye->drawn_count < eye->strokes.count) {
        painter_draw(&job->tools->artist, eye->strokes.items + eye->drawn_count,
                     eye->strokes.count - eye->drawn_count, &eye->clip);
    }
    eye->drawn_count = eye->strokes.count;
}

static bool may_show(const zone_job *job, const footprint *print) {
    return job->tools->artist.kernels->shows(&job->eye->buffer, print);
}

static bool is_over_budget(const zone_job *job) {
    return job->eye->edge_count > job->view->occlusion.settings.budget;
}

static bool sort_strokes(zone_job *job, uint32_t first) {
    stroke *strokes = job->eye->strokes.items + first;
    const uint32_t count = job->eye->strokes.count - first;
    rank *ranks =
        ranking_begin(&job->view->walk.allocator, &job->view->order, count, sizeof *strokes);
    for (uint32_t i = 0; ranks && i < count; i++) {
        ranks[i] = (rank){-strokes[i].print.nearest, i, i};
    }
    if (ranks) {
        ranking_apply(&job->view->order, strokes, count, sizeof *strokes);
    }
    return ranks != NULL;
}

/* `model` has all but the cluster and its footprint. */
static bool add_strokes(zone_job *job, const blocker_mesh *mesh, stroke model) {
    view_eye *eye = job->eye;
    const uint32_t first = eye->strokes.count;
    if (!array_reserve(&job->view->walk.allocator, &eye->strokes, mesh->cluster_count)) {
        return false;
    }
    for (uint32_t i = 0; i < mesh->cluster_count; i++) {
        model.cluster = &mesh->clusters[i];
        model.print = footprint_of_box(&eye->buffer, &model.to_camera, &model.cluster->bounds,
                                       model.slack, job->scissor);
        if (may_show(job, &model.print)) {
            array_put(&eye->strokes, model);
        }
    }
    const uint32_t end = eye->strokes.count;
    if (end - first > 1 && !sort_strokes(job, first)) {
        return false;
    }
    /* The batches are the same whatever the budget, so a smaller one only draws less. */
    eye->strokes.count = first;
    for (uint32_t i = first; i < end && !is_over_budget(job); i++) {
        const stroke *next = &eye->strokes.items[i];
        if (eye->drawn_count > first && !may_show(job, &next->print)) {
            continue;
        }
        eye->edge_count += next->cluster->edge_count;
        if (!is_over_budget(job)) {
            array_put(&eye->strokes, *next);
        }
        if (eye->strokes.count - eye->drawn_count == BATCH) {
            draw_batch(job);
        }
    }
    return true;
}

/* A blocker that sticks out of its node's bounds could hide that node, which is then not drawn. */
static bool fits_node(const pcz_world *world, const node_record *node, const blocker_mesh *mesh,
                      const pcz_transform *pose, const pcz_box *box) {
    pcz_box own;
    if (node_turned_bounds(world, node, &own)) {
        return box_encloses(&own, &mesh->bounds);
    }
    const pcz_box taken = affine_box(pose, &mesh->bounds);
    const pcz_box extent = box_of_floats(&node->extent);
    const double size = greater(vec_magnitude(extent.min), vec_magnitude(extent.max));
    const pcz_box room = box_grown(*box, 1e-6 * size + 1e-15 * vec_magnitude(box->max));
    return box_encloses(&room, &taken);
}

static float slack_of(const zone_job *job, const hider *next) {
    return next->node == NONE ? job->surface_slack : PIXEL_SLACK;
}

static footprint footprint_of_hider(const zone_job *job, const hider *next) {
    return footprint_of_box(&job->eye->buffer, &job->to_camera, &next->box, slack_of(job, next),
                            job->scissor);
}

static bool draw_hider(zone_job *job, const hider *next) {
    const pcz_world *world = job->view->walk.world;
    stroke model = {.scissor = job->scissor,
                    .slack = slack_of(job, next),
                    .node = next->node,
                    .zone = job->known->zone};
    const footprint print = footprint_of_hider(job, next);
    if (!may_show(job, &print)) {
        return true;
    }
    const blocker_mesh *mesh = NULL;
    pcz_transform pose;
    if (next->node == NONE) {
        const pcz_geometry_chunk *chunk = &job->tools->chunks.items[next->chunk];
        if (!chunk_cache_find(&job->view->walk.allocator, &job->tools->cache, job->zone, chunk,
                              &mesh)) {
            return false;
        }
        pose = affine_shift(vec_of_array(chunk->origin));
        model.error = chunk->error;
    } else {
        const node_record *node = &world->nodes.items[next->node];
        pose = node_to_frame(world, node, job->zone->frame);
        mesh = blocker_of(world, next->node);
        mesh = fits_node(world, node, mesh, &pose, &next->box) ? mesh : NULL;
    }
    model.to_camera = affine_compose(&job->to_camera, &pose);
    return !mesh || !affine_is_usable(&pose) || add_strokes(job, mesh, model);
}

static bool draw_nearest_first(zone_job *job, hider *hiders, uint32_t count) {
    bool done = sort_hiders(job, hiders, count);
    for (uint32_t i = 0; done && i < count && !is_over_budget(job); i++) {
        if (i + 4 < count && hiders[i + 4].node != NONE) {
            const pcz_world *world = job->view->walk.world;
            node_prefetch_turn(world, &world->nodes.items[hiders[i + 4].node]);
        }
        done = draw_hider(job, &hiders[i]);
    }
    draw_batch(job);
    return done;
}

/* Most of the small ones are hidden by the large, or have little room behind them. */
static bool draw_hiders(zone_job *job) {
    hider *hiders = job->tools->hiders.items;
    const uint32_t count = job->tools->hiders.count;
    uint32_t large_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const hider next = hiders[i];
        const double distance2 = job->lens->parallel ? 0 : box_distance2(&next.box, job->lens->eye);
        if (vec_length2(vec_sub(next.box.max, next.box.min)) >= LARGE * LARGE * distance2) {
            hiders[i] = hiders[large_count];
            hiders[large_count++] = next;
        }
    }
    if (!draw_nearest_first(job, hiders, large_count)) {
        return false;
    }
    uint32_t kept = 0;
    for (uint32_t i = large_count; i < count; i++) {
        footprint print = footprint_of_hider(job, &hiders[i]);
        print.nearest /= hiders[i].node == NONE ? 1 : LEAST_ROOM_BEHIND;
        hiders[kept] = hiders[i];
        kept += may_show(job, &print);
    }
    return draw_nearest_first(job, hiders, kept);
}

static bool begin_buffer(zone_job *job) {
    const pcz_allocator *allocator = &job->view->walk.allocator;
    view_eye *eye = job->eye;
    eye->has_buffer =
        eye->has_buffer || (depths_reset(allocator, &eye->buffer) &&
                            painter_begin(allocator, &job->tools->artist, &eye->buffer));
    return eye->has_buffer;
}

bool occlusion_draw_zone(pcz_view *view, uint32_t eye_index, const reached_zone *known) {
    const portal_walk *walk = &view->walk;
    zone_job job = {.view = view,
                    .tools = view->occlusion.tools,
                    .eye = &view->occlusion.eyes.items[eye_index],
                    .known = known,
                    .zone = &walk->world->zones.items[known->zone],
                    .surface_slack = PIXEL_SLACK};
    pcz_rect seen = {1, 1, -1, -1};
    EACH_OWN_BEAM(&job, at) {
        job.lens = &walk->lenses.items[walk->beams.items[at].lens];
        seen = rect_union(seen, walk->beams.items[at].rect);
    }
    job.scissor = pixels_within(&job.eye->buffer, seen);
    if (!job.lens || rect_is_empty(job.scissor) || is_over_budget(&job) ||
        walk->world->frames.items[job.zone->frame].in_teleporter) {
        return true;
    }
    job.to_camera = camera_of_lens(job.lens, &job.eye->buffer);
    job.tools->hiders.count = job.tools->chunks.count = 0;
    if (walk->world->roles.blocking_count > 0) {
        find_nodes(&job);
    }
    if (job.zone->index->surface) {
        find_chunks(&job);
    }
    if (job.out_of_memory || job.tools->hiders.count == 0) {
        return !job.out_of_memory;
    }
    return begin_buffer(&job) && draw_hiders(&job);
}
