/* Collecting the objects that a view's beams meet. */
#include "scene/finder.h"
#include "scene/frame.h"
#include "scene/handle.h"
#include "vis/view.h"

/* With the eye farther than this from a zone's origin, floats are too coarse to be the last word.
 */
#define FLOAT_RANGE 32768.0

typedef struct gatherer {
    finder find;
    pcz_view *view;
    const beam *ray;
    bool first_in_zone;
    bool far_out;
    bool out_of_memory;
} gatherer;

static bool make_room(gatherer *job, uint32_t count) {
    job->out_of_memory = job->out_of_memory ||
                         !array_reserve(&job->view->walk.allocator, &job->view->objects, count);
    return !job->out_of_memory;
}

/* Takes slots up to the first that needs thought, and returns how many. In a zone's first beam only
 * a faulty index repeats a slot. In later ones that is as likely as not, so each object is written,
 * and kept or not, with no branch. */
static inline uint32_t take_simple(pcz_view *view, seat_array seats, const uint32_t *slots,
                                   uint32_t count, bool first) {
    const uint64_t tag = view->walk.world->tag;
    const uint16_t stamp = view->stamp;
    uint16_t *stamps = view->slot_stamps.items;
    pcz_object *out = view->objects.items + view->objects.count;
    const bool large = seats.count > FINDER_BATCH;
    const uint32_t *at = slots;
    for (; at < slots + count && *at < seats.count; at++) {
        const size_t slot = *at;
        if (large && slots + count - at > SEATS_AHEAD) {
            prefetch_element(seats.items, at[SEATS_AHEAD], sizeof(seat));
            prefetch_element(stamps, at[SEATS_AHEAD], sizeof *stamps);
            __builtin_prefetch(out + SEATS_AHEAD, 1);
        }
        const seat *spot = &seats.items[slot];
        const bool fresh = stamps[slot] != stamp;
        if (spot->state != SEAT_HELD || (first && !fresh)) {
            break;
        }
        *out = (pcz_object){{handle_pack(tag, spot->generation, spot->node)}, spot->id};
        out += first || fresh;
        stamps[slot] = stamp;
    }
    view->objects.count = (uint32_t)(out - view->objects.items);
    return (uint32_t)(at - slots);
}

static void take_one(gatherer *job, uint32_t slot) {
    pcz_view *view = job->view;
    const seat_array *seats = &job->find.place->seats;
    if (!finder_holds(&job->find, seats, slot)) {
        return;
    }
    if (view->slot_stamps.items[slot] == view->stamp) {
        job->find.fault = job->first_in_zone ? FAULT_REPEAT : job->find.fault;
        return;
    }
    const seat *spot = &seats->items[slot];
    view->slot_stamps.items[slot] = view->stamp;
    if (!marks_has(&view->node_marks, spot->node)) {
        job->out_of_memory =
            job->out_of_memory || !array_push(&view->walk.allocator, &view->marked, spot->node);
        if (!job->out_of_memory) {
            marks_add(&view->node_marks, spot->node);
            array_put(&view->objects, seat_object(job->find.world, spot));
        }
    }
}

static bool take_all(finder *find, const uint32_t *slots, uint32_t count) {
    gatherer *job = (gatherer *)find;
    if (!make_room(job, count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const seat_array seats = find->place->seats;
        i += job->first_in_zone ? take_simple(job->view, seats, slots + i, count - i, true)
                                : take_simple(job->view, seats, slots + i, count - i, false);
        if (i < count) {
            take_one(job, slots[i]);
        }
    }
    return !job->out_of_memory;
}

static bool take_carefully(finder *find, const uint32_t *slots, uint32_t count) {
    const gatherer *job = (const gatherer *)find;
    const walk *way = &job->view->walk;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = find->place->seats.items[slots[i]].node;
        const pcz_box box =
            node_box_in(find->world, &find->world->nodes.items[index], find->place->frame);
        if ((!job->far_out || beam_meets_box(way, job->ray, &box)) &&
            beam_shadow_on(way, job->ray, &box, index) == NONE && !take_all(find, &slots[i], 1)) {
            return false;
        }
    }
    return true;
}

static void search_beam(gatherer *job, const beam *ray, bool near_first) {
    const walk *way = &job->view->walk;
    const zone *place = &way->world->zones.items[ray->zone];
    const lens *optic = &way->lenses.items[ray->lens];
    job->ray = ray;
    job->far_out = vec_magnitude(vec_sub(optic->eye, place->origin)) > FLOAT_RANGE;
    job->find.wary = !job->far_out && ray->shadow_count == 0;
    job->find.take = job->find.wary ? take_all : take_carefully;
    finder_set_region(&job->find, place, &ray->bounds, job->view->mask);
    finder_add_planes(&job->find, &way->planes.items[ray->first_plane], ray->plane_count);
    for (uint32_t i = 0; i < optic->cap_count; i++) {
        if (plane_box_back(&optic->caps[i], &ray->bounds) < 0) {
            finder_add_planes(&job->find, &optic->caps[i], 1);
        }
    }
    pcz_plane bevels[MOST_BEVELS];
    const uint32_t count = beam_bevels(way, ray, bevels);
    const uint32_t room = PCZ_REGION_MAX_PLANES - job->find.region.plane_count;
    finder_add_planes(&job->find, bevels, count < room ? count : room);
    if (near_first) {
        finder_cull_near_first(&job->find, optic->eye);
    } else {
        finder_cull(&job->find);
    }
}

static bool sort_from(pcz_view *view, uint32_t first, double sign) {
    const pcz_world *world = view->walk.world;
    const lens *optic = &view->walk.lenses.items[0];
    const uint32_t count = view->objects.count - first;
    rank *ranks = ranking_begin(&view->walk.allocator, &view->order, count, sizeof(pcz_object));
    if (!ranks || count < 2) {
        return ranks != NULL;
    }
    pcz_object *objects = view->objects.items + first;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = handle_index(objects[i].node.bits);
        const pcz_vec3 offset = vec_sub(node_world_center(world, index), optic->eye);
        const double key = optic->parallel ? vec_dot(offset, optic->forward) : vec_length2(offset);
        ranks[i] = (rank){sign * key, index, i};
    }
    ranking_apply(&view->order, objects, count, sizeof *objects);
    return true;
}

static bool next_stamp(pcz_view *view, const zone *place) {
    if (!array_fit_zeroed(&view->walk.allocator, &view->slot_stamps, place->seats.count)) {
        return false;
    }
    if (++view->stamp == 0) {
        memset(view->slot_stamps.items, 0, view->slot_stamps.count * sizeof view->stamp);
        view->stamp = 1;
    }
    return true;
}

static bool gather_zone(gatherer *job, const reached_zone *known, pcz_order order) {
    const walk *way = &job->view->walk;
    const zone *place = &way->world->zones.items[known->zone];
    const uint32_t first = job->view->objects.count;
    if (place->indexed_count == 0) {
        return true;
    }
    if (!next_stamp(job->view, place)) {
        return false;
    }
    const bool in_order = order == PCZ_ORDER_NEAR_FIRST && finder_has_order(place) &&
                          known->first_beam == known->last_beam && !way->lenses.items[0].parallel;
    for (uint32_t at = known->first_beam; at != NONE; at = way->beams.items[at].next_in_zone) {
        job->first_in_zone = at == known->first_beam;
        search_beam(job, &way->beams.items[at], in_order);
    }
    return !job->out_of_memory &&
           (order != PCZ_ORDER_NEAR_FIRST || in_order || sort_from(job->view, first, 1));
}

static bool in_any_frustum(const walk *way, const node *item) {
    for (uint32_t i = 0; i < way->lenses.count; i++) {
        const lens *optic = &way->lenses.items[i];
        const pcz_box box = node_box_in(way->world, item, optic->frame);
        if (planes_meet_box(optic->sides, optic->side_count, &box) &&
            planes_meet_box(optic->caps, optic->cap_count, &box)) {
            return true;
        }
    }
    return false;
}

static bool gather_globals(pcz_view *view) {
    const pcz_world *world = view->walk.world;
    ID_SET_EACH (&world->globals, index) {
        const node *item = &world->nodes.items[index];
        if ((item->mask & view->mask) && in_any_frustum(&view->walk, item) &&
            !array_push(&view->walk.allocator, &view->objects, node_object(world, index))) {
            return false;
        }
    }
    return true;
}

bool gather_objects(pcz_view *view, pcz_order order) {
    const walk *way = &view->walk;
    view->objects.count = 0;
    if (!marks_fit(&way->allocator, &view->node_marks, way->world->nodes.count)) {
        return false;
    }
    gatherer job;
    finder_init(&job.find, way->world, true, take_all);
    job.view = view;
    job.out_of_memory = false;
    bool done = true;
    for (uint32_t i = 0; done && i < way->reached.count; i++) {
        done = gather_zone(&job, &way->reached.items[i], order);
    }
    for (; view->marked.count > 0; view->marked.count--) {
        marks_wipe(&view->node_marks, view->marked.items[view->marked.count - 1]);
    }
    view->answer.plugin_faults = job.find.faults;
    const bool sorted = order == PCZ_ORDER_FRONT_TO_BACK || order == PCZ_ORDER_BACK_TO_FRONT;
    return done && gather_globals(view) &&
           (!sorted || sort_from(view, 0, order == PCZ_ORDER_FRONT_TO_BACK ? 1 : -1));
}
