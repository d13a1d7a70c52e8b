/* Collecting the objects that a view's beams meet. */
#include "index/items.h"
#include "index/search.h"
#include "view/view.h"
#include "world/frame.h"
#include "world/handle.h"

/* Floats are the last word while they err by less than this share of a zone's usual object. */
#define NEGLIGIBLE 0.02

typedef struct gatherer {
    index_search search;
    pcz_view *view;
    const walk_beam *beam;
    bool first_in_zone;
    bool out_of_memory;
    const box_sieve *unhidden; /* these two are for occlusion */
    bool (*take_shown)(index_search *search, const uint32_t *slots, uint32_t count);
} gatherer;

static bool make_room(gatherer *job, uint32_t count) {
    job->out_of_memory = job->out_of_memory ||
                         !array_reserve(&job->view->walk.allocator, &job->view->objects, count);
    return !job->out_of_memory;
}

/* Takes slots up to the first that needs thought, and returns how many. In a zone's first beam only
 * a faulty index repeats a slot. In later ones that is as likely as not, so each object is written,
 * and kept or not, with no branch. */
__attribute__((always_inline)) static inline uint32_t take_simple(pcz_view *view, slot_array table,
                                                                  const uint32_t *slots,
                                                                  uint32_t count, bool first,
                                                                  bool large) {
    const uint64_t held_to_tag = (uint64_t)SLOT_HELD << HANDLE_TAG_SHIFT ^ view->walk.world->tag;
    const uint16_t stamp = view->stamp;
    uint16_t *stamps = view->slot_stamps.items;
    pcz_object *out = view->objects.items + view->objects.count;
    const uint32_t *at = slots;
    for (; at < slots + count && *at < table.count; at++) {
        const size_t slot = *at;
        if (large && slots + count - at > SLOTS_AHEAD) {
            prefetch_element(table.items, at[SLOTS_AHEAD], sizeof(zone_slot));
            prefetch_element(stamps, at[SLOTS_AHEAD], sizeof *stamps);
            __builtin_prefetch(out + SLOTS_AHEAD, 1);
        }
        const zone_slot *held = &table.items[slot];
        /* With the state where a handle has its tag, which the compiler makes one load. */
        const uint64_t bits =
            handle_pack((uint64_t)held->state << HANDLE_TAG_SHIFT, held->generation, held->node);
        const bool fresh = stamps[slot] != stamp;
        if (held->state != SLOT_HELD || (first && !fresh)) {
            break;
        }
        *out = (pcz_object){{bits ^ held_to_tag}, held->id};
        out += first || fresh;
        stamps[slot] = stamp;
    }
    view->objects.count = (uint32_t)(out - view->objects.items);
    return (uint32_t)(at - slots);
}

static void take_one(gatherer *job, uint32_t slot) {
    pcz_view *view = job->view;
    const slot_array *table = &job->search.zone->slots;
    if (!search_holds(&job->search, table, slot)) {
        return;
    }
    if (view->slot_stamps.items[slot] == view->stamp) {
        job->search.fault = job->first_in_zone ? FAULT_REPEAT : job->search.fault;
        return;
    }
    const zone_slot *held = &table->items[slot];
    view->slot_stamps.items[slot] = view->stamp;
    if (!marks_has(&view->node_marks, held->node)) {
        job->out_of_memory =
            job->out_of_memory || !array_push(&view->walk.allocator, &view->marked, held->node);
        if (!job->out_of_memory) {
            marks_add(&view->node_marks, held->node);
            array_put(&view->objects, slot_object(job->search.world, held));
        }
    }
}

static bool take_all(index_search *search, const uint32_t *slots, uint32_t count) {
    gatherer *job = (gatherer *)search;
    if (!make_room(job, count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const slot_array table = search->zone->slots;
        const bool first = job->first_in_zone;
        i += table.count > SEARCH_BATCH
                 ? take_simple(job->view, table, slots + i, count - i, first, true)
             : first ? take_simple(job->view, table, slots + i, count - i, true, false)
                     : take_simple(job->view, table, slots + i, count - i, false, false);
        if (i < count) {
            take_one(job, slots[i]);
        }
    }
    return !job->out_of_memory;
}

static pcz_box box_of_slot(const index_search *search, uint32_t slot) {
    const node_record *node = &search->world->nodes.items[search->zone->slots.items[slot].node];
    return node_box_in(search->world, node, search->zone->frame);
}

static bool take_in_doubles(index_search *search, const uint32_t *slots, uint32_t count) {
    const gatherer *job = (const gatherer *)search;
    search_prefetch_nodes(search, slots, count);
    for (uint32_t i = 0; i < count; i++) {
        const pcz_box box = box_of_slot(search, slots[i]);
        if (beam_meets_box(&job->view->walk, job->beam, &box) && !take_all(search, &slots[i], 1)) {
            return false;
        }
    }
    return true;
}

/* A hidden slot is stamped as if it had been listed, so that the beam's own search passes it by. */
static bool take_hidden(index_search *search, const uint32_t *slots, uint32_t count) {
    gatherer *job = (gatherer *)search;
    pcz_view *view = job->view;
    job->out_of_memory =
        job->out_of_memory || !array_reserve(&view->walk.allocator, &view->hidden, count);
    search_prefetch_nodes(search, slots, count);
    for (uint32_t i = 0; i < count && !job->out_of_memory; i++) {
        const pcz_box box = box_of_slot(search, slots[i]);
        if (view->slot_stamps.items[slots[i]] != view->stamp &&
            beam_occluder_of(&view->walk, job->beam, &box,
                             search->zone->slots.items[slots[i]].node) != NONE) {
            view->slot_stamps.items[slots[i]] = view->stamp;
            array_put(&view->hidden, slots[i]);
        }
    }
    return !job->out_of_memory;
}

static inline void add_planes_that_fit(index_search *search, const pcz_plane *planes,
                                       uint32_t count) {
    const uint32_t room = PCZ_REGION_MAX_PLANES - search->region.plane_count;
    search_add_planes(search, planes, count < room ? count : room);
}

/* Only what is behind an anti-portal is fetched and tested, so a small one costs little. */
static void stamp_hidden(gatherer *job) {
    const portal_walk *walk = &job->view->walk;
    const uint32_t own_planes = job->search.region.plane_count;
    job->search.checks_slots = false;
    job->search.take = take_hidden;
    for (uint32_t i = 0; i < job->beam->occluder_count; i++) {
        const occluder_volume *behind = &walk->occluders.items[job->beam->first_occluder + i];
        add_planes_that_fit(&job->search, &walk->planes.items[behind->first_plane],
                            behind->plane_count);
        search_cull(&job->search);
        job->search.region.plane_count = own_planes;
    }
    job->first_in_zone = job->first_in_zone && job->view->hidden.count == 0;
}

/* Whether its entry plane is a face of its bounds, and so needs no test of its own. */
static bool enters_at_bounds(const portal_walk *walk, const walk_beam *beam) {
    if (beam->plane_count == beam->side_count || beam->gate == NONE) {
        return false;
    }
    const pcz_plane *entry = &walk->planes.items[beam->first_plane + beam->side_count];
    return plane_box_back(entry, &beam->bounds) >=
           -2 * walk->world->gates.items[beam->gate].opening.tolerance;
}

void search_set_beam(index_search *search, const portal_walk *walk, const walk_beam *beam,
                     uint32_t mask) {
    const walk_lens *lens = &walk->lenses.items[beam->lens];
    search_set_region(search, &walk->world->zones.items[beam->zone], &beam->bounds, mask);
    const pcz_plane *planes = &walk->planes.items[beam->first_plane];
    search_add_planes(search, planes,
                      enters_at_bounds(walk, beam) ? beam->side_count : beam->plane_count);
    for (uint32_t i = 0; i < lens->cap_count; i++) {
        if (plane_box_back(&lens->caps[i], &beam->bounds) < 0) {
            search_add_planes(search, &lens->caps[i], 1);
        }
    }
    pcz_plane bevels[MOST_BEVELS];
    add_planes_that_fit(search, bevels, beam_bevels(walk, beam, bevels));
}

/* Exempt nodes are listed apart. */
static bool take_unblocked(index_search *search, const uint32_t *slots, uint32_t count) {
    const gatherer *job = (const gatherer *)search;
    uint32_t shown[SEARCH_BATCH];
    const uint32_t shown_count = sieve_slots(job->unhidden, search, slots, count, shown);
    return job->take_shown(
        search, shown, sieve_turned(job->view, job->unhidden, search->zone, shown, shown_count));
}

static void search_unblocked(gatherer *job) {
    box_sieve unhidden;
    sieve_of_unhidden(job->view, job->beam, &unhidden);
    job->unhidden = &unhidden;
    job->take_shown = job->search.take;
    job->search.take = take_unblocked;
    job->search.checks_slots = false;
    search_cull_sieved(&job->search, &unhidden.sieve);
    job->unhidden = NULL;
}

static void search_beam(gatherer *job, const walk_beam *beam, bool near_first) {
    pcz_view *view = job->view;
    const portal_walk *walk = &view->walk;
    const zone_record *zone = &walk->world->zones.items[beam->zone];
    const walk_lens *lens = &walk->lenses.items[beam->lens];
    job->beam = beam;
    search_set_beam(&job->search, walk, beam, view->mask);
    if (beam->occluder_count > 0) {
        stamp_hidden(job);
    }
    job->search.checks_slots = FLOAT_SLACK * vec_magnitude(vec_sub(lens->eye, zone->origin)) <=
                               NEGLIGIBLE * zone->usual_size;
    job->search.take = job->search.checks_slots ? take_all : take_in_doubles;
    if (view->occlusion.on) {
        search_unblocked(job);
    } else if (near_first) {
        search_cull_near_first(&job->search, lens->eye);
    } else {
        search_cull(&job->search);
    }
    for (; view->hidden.count > 0; view->hidden.count--) {
        view->slot_stamps.items[view->hidden.items[view->hidden.count - 1]] = 0;
    }
}

static bool sort_from(pcz_view *view, uint32_t first, double sign) {
    const pcz_world *world = view->walk.world;
    const walk_lens *lens = &view->walk.lenses.items[0];
    const uint32_t count = view->objects.count - first;
    rank *ranks = ranking_begin(&view->walk.allocator, &view->order, count, sizeof(pcz_object));
    if (!ranks || count < 2) {
        return ranks != NULL;
    }
    pcz_object *objects = view->objects.items + first;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = handle_index(objects[i].node.bits);
        const pcz_vec3 offset = vec_sub(node_world_center(world, index), lens->eye);
        const double key = lens->parallel ? vec_dot(offset, lens->forward) : vec_length2(offset);
        ranks[i] = (rank){sign * key, index, i};
    }
    ranking_apply(&view->order, objects, count, sizeof *objects);
    return true;
}

static bool next_stamp(pcz_view *view, const zone_record *zone) {
    if (!array_fit_zeroed(&view->walk.allocator, &view->slot_stamps, zone->slots.count)) {
        return false;
    }
    if (++view->stamp == 0) {
        memset(view->slot_stamps.items, 0, view->slot_stamps.count * sizeof view->stamp);
        view->stamp = 1;
    }
    return true;
}

static bool gather_zone(gatherer *job, const reached_zone *known, pcz_order order) {
    const portal_walk *walk = &job->view->walk;
    const zone_record *zone = &walk->world->zones.items[known->zone];
    const uint32_t first = job->view->objects.count;
    if (zone->indexed_count == 0) {
        return true;
    }
    if (!next_stamp(job->view, zone)) {
        return false;
    }
    search_prefetch_slots(zone);
    const bool in_order = order == PCZ_ORDER_NEAR_FIRST && search_has_order(zone) &&
                          !job->view->occlusion.on && known->first_beam == known->last_beam &&
                          !walk->lenses.items[0].parallel;
    for (uint32_t at = known->first_beam; at != NONE; at = walk->beams.items[at].next_in_zone) {
        job->first_in_zone = at == known->first_beam;
        search_beam(job, &walk->beams.items[at], in_order);
    }
    return !job->out_of_memory &&
           (order != PCZ_ORDER_NEAR_FIRST || in_order || sort_from(job->view, first, 1));
}

static bool in_any_frustum(const portal_walk *walk, const node_record *node) {
    for (uint32_t i = 0; i < walk->lenses.count; i++) {
        const walk_lens *lens = &walk->lenses.items[i];
        const pcz_box box = node_box_in(walk->world, node, lens->frame);
        if (planes_meet_box(lens->sides, lens->side_count, &box) &&
            planes_meet_box(lens->caps, lens->cap_count, &box)) {
            return true;
        }
    }
    return false;
}

static bool gather_globals(pcz_view *view) {
    const pcz_world *world = view->walk.world;
    ID_SET_EACH (&world->globals, index) {
        const node_record *node = &world->nodes.items[index];
        if ((node->mask & view->mask) && in_any_frustum(&view->walk, node) &&
            !array_push(&view->walk.allocator, &view->objects, node_object(world, index))) {
            return false;
        }
    }
    return true;
}

static bool gather_exempt(pcz_view *view) {
    const id_array *exempt = &view->occlusion.exempt;
    for (uint32_t i = 0; i < exempt->count; i++) {
        if (!array_push(&view->walk.allocator, &view->objects,
                        node_object(view->walk.world, exempt->items[i]))) {
            return false;
        }
    }
    return true;
}

bool gather_objects(pcz_view *view, pcz_order order) {
    const portal_walk *walk = &view->walk;
    view->objects.count = 0;
    if (!marks_fit(&walk->allocator, &view->node_marks, walk->world->nodes.count)) {
        return false;
    }
    gatherer job;
    search_init(&job.search, walk->world, true, take_all);
    job.view = view;
    job.out_of_memory = false;
    bool done = true;
    for (uint32_t i = 0; done && i < walk->reached.count; i++) {
        done = gather_zone(&job, &walk->reached.items[i], order);
    }
    for (; view->marked.count > 0; view->marked.count--) {
        marks_wipe(&view->node_marks, view->marked.items[view->marked.count - 1]);
    }
    view->answer.plugin_faults = job.search.faults;
    const bool sorted = order == PCZ_ORDER_FRONT_TO_BACK || order == PCZ_ORDER_BACK_TO_FRONT;
    return done && gather_exempt(view) && gather_globals(view) &&
           (!sorted || sort_from(view, 0, order == PCZ_ORDER_FRONT_TO_BACK ? 1 : -1));
}
