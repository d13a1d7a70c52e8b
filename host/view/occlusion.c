/* Occlusion's part in a run. Zones are taken in the order reached. The portals into each are tested
 * against what has been drawn, and only then is what they show drawn, so that nothing can hide the
 * very portal that it is seen through. */
#include "occlusion/blockers.h"
#include "view/view.h"
#include "world/frame.h"
#include "world/handle.h"

enum { USUAL_WIDTH = 512, USUAL_HEIGHT = 768, USUAL_BUDGET = 1000000, USUAL_LEAST_SIZE = 8 };

static pcz_status check_settings(const pcz_world *world, const pcz_occlusion_desc *desc,
                                 pcz_error *error) {
    CHECK_RESERVED(desc, error);
    if (desc->width > PCZ_MAX_OCCLUSION_SIDE || desc->height > PCZ_MAX_OCCLUSION_SIDE) {
        return FAIL(error, PCZ_ERROR_LIMIT, "the occlusion buffer is %u by %u; the limit is %u",
                    desc->width, desc->height, PCZ_MAX_OCCLUSION_SIDE);
    }
    if (!is_coordinate(desc->least_size) || desc->least_size < 0) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "the least size of a blocker is negative, or " NOT_A_COORDINATE);
    }
    if (desc->jobs) {
        CHECK_RESERVED(desc->jobs, error);
        TRY(desc->jobs->run ? PCZ_OK
                            : FAIL(error, PCZ_ERROR_ARGUMENT, "the job system has no `run`"));
    }
    return desc->detail ? detail_check(world, desc->detail, error) : PCZ_OK;
}

static pcz_occlusion_desc settings_of(const pcz_view_desc *desc) {
    pcz_occlusion_desc settings = desc->occlusion ? *desc->occlusion : (pcz_occlusion_desc){0};
    settings.width = settings.width ? settings.width : USUAL_WIDTH;
    settings.height = settings.height ? settings.height : USUAL_HEIGHT;
    settings.budget = settings.budget ? settings.budget : USUAL_BUDGET;
    settings.least_size = settings.least_size > 0 ? settings.least_size : USUAL_LEAST_SIZE;
    return settings;
}

pcz_status occlusion_prepare(pcz_view *view, const pcz_world *world, const pcz_view_desc *desc) {
    const pcz_allocator *allocator = &view->walk.allocator;
    const pcz_occlusion_desc settings = settings_of(desc);
    const occlusion_kernels *kernels;
    TRY(desc->occlusion ? check_settings(world, desc->occlusion, &view->error) : PCZ_OK);
    TRY(occlusion_kernels_choose(settings.simd, &kernels, &view->error));
    view->tag = 0;
    studio **tools = &view->occlusion.tools;
    *tools = *tools ? *tools : memory_allocate_zeroed(allocator, sizeof **tools);
    if (!*tools || !painter_prepare(allocator, &(*tools)->artist, kernels, settings.jobs)) {
        return FAIL_MEMORY(&view->error);
    }
    chunk_cache_begin(allocator, &(*tools)->cache);
    return PCZ_OK;
}

void occlusion_release(pcz_view *view, bool is_top) {
    const pcz_allocator *allocator = &view->walk.allocator;
    view_occlusion *state = &view->occlusion;
    for (uint32_t i = 0; i < state->eyes.count; i++) {
        depths_release(allocator, &state->eyes.items[i].buffer);
        array_release(allocator, &state->eyes.items[i].strokes);
    }
    array_release(allocator, &state->eyes);
    array_release(allocator, &state->eye_of_lens);
    array_release(allocator, &state->verdicts);
    array_release(allocator, &state->stack);
    array_release(allocator, &state->exempt);
    array_release(allocator, &state->blocked_zones);
    array_release(allocator, &state->picture);
    if (is_top && state->tools) {
        painter_release(allocator, &state->tools->artist);
        chunk_cache_release(allocator, &state->tools->cache);
        array_release(allocator, &state->tools->hiders);
        array_release(allocator, &state->tools->chunks);
        depths_release(allocator, &state->tools->spare);
        memory_release(allocator, state->tools, sizeof *state->tools);
    }
}

static bool has_hiders(const portal_walk *walk) {
    bool found = walk->world->roles.blocking_count > 0;
    for (uint32_t i = 0; !found && i < walk->reached.count; i++) {
        found = walk->world->zones.items[walk->reached.items[i].zone].index->surface != NULL;
    }
    return found;
}

/* Beyond a warp, only what is in front of its exit is drawn. */
static void add_exit_plane(const portal_walk *walk, uint32_t lens_index, pcz_plane *out) {
    for (const walk_beam *root = walk->beams.items;; root++) {
        if (root->lens >= lens_index) {
            const placed_portal *exit =
                warp_exit(walk->world, &walk->world->gates.items[root->gate]);
            const uint32_t frame_index = walk->world->zones.items[exit->zone].frame;
            *out = rigid_plane(frame_world(walk->world, frame_index), exit->opening.plane);
            out->offset -= 2 * exit->opening.tolerance;
            return;
        }
    }
}

static void begin_eye(pcz_view *view, view_eye *eye, uint32_t lens_index) {
    const walk_lens *lens = &view->walk.lenses.items[lens_index];
    const pcz_occlusion_desc *settings = &view->occlusion.settings;
    const uint32_t step = lens->leg ? 2 * TILE : TILE;
    eye->lens = lens_index;
    eye->has_buffer = false;
    eye->strokes.count = eye->drawn_count = 0;
    eye->edge_count = 0;
    eye->buffer.width = (int32_t)((settings->width + step - 1) / step * TILE);
    eye->buffer.height = (int32_t)((settings->height + step - 1) / step * TILE);
    eye->buffer.parallel = lens->parallel;

    clip_planes *clip = &eye->clip;
    memcpy(clip->planes, lens->caps, lens->cap_count * sizeof *lens->caps);
    clip->count = lens->cap_count;
    if (lens->leg) {
        add_exit_plane(&view->walk, lens_index, &clip->planes[clip->count++]);
    }
    const pcz_transform to_camera = camera_of_lens(lens, &eye->buffer);
    const pcz_transform to_world = affine_inverse(&to_camera);
    for (uint32_t i = 0; i < clip->count; i++) {
        clip->planes[i] = affine_plane_back(&to_world, clip->planes[i]);
    }
}

/* Each camera's lens is in the world's frame, and is followed by its copies in others. */
static bool find_eyes(pcz_view *view) {
    const portal_walk *walk = &view->walk;
    view_occlusion *state = &view->occlusion;
    state->eye_of_lens.count = 0;
    for (uint32_t i = 0; i < walk->lenses.count; i++) {
        if (walk->lenses.items[i].frame == WORLD_FRAME) {
            if (!array_fit_zeroed(&walk->allocator, &state->eyes, state->eye_count + 1)) {
                return false;
            }
            begin_eye(view, &state->eyes.items[state->eye_count++], i);
        }
        if (!array_push(&walk->allocator, &state->eye_of_lens, state->eye_count - 1)) {
            return false;
        }
    }
    return true;
}

static bool portal_is_hidden(const pcz_view *view, const walk_beam *beam) {
    const view_eye *eye = eye_of_beam(&view->occlusion, beam);
    if (!eye->has_buffer) {
        return false;
    }
    const footprint print = footprint_of_portal(view, beam);
    return !view->occlusion.tools->artist.kernels->shows(&eye->buffer, &print);
}

/* Judges its ancestors first. One that a solid portal passed on unchanged may stand for others that
 * the walk skipped, so it goes only with its parent. */
static void judge_beam(pcz_view *view, uint32_t index) {
    view_occlusion *state = &view->occlusion;
    const walk_beam *beams = view->walk.beams.items;
    uint8_t *verdicts = state->verdicts.items;
    for (; index != NONE && verdicts[index] == BEAM_UNJUDGED; index = beams[index].parent) {
        array_put(&state->stack, index);
    }
    while (state->stack.count > 0) {
        index = state->stack.items[--state->stack.count];
        const walk_beam *beam = &beams[index];
        const bool blocked =
            beam->parent != NONE && (verdicts[beam->parent] == BEAM_BLOCKED ||
                                     (beam->shape == index && portal_is_hidden(view, beam)));
        verdicts[index] = blocked ? BEAM_BLOCKED : BEAM_SEEN;
    }
}

static bool draw_eye(pcz_view *view, uint32_t eye_index) {
    const portal_walk *walk = &view->walk;
    const view_eye *eye = &view->occlusion.eyes.items[eye_index];
    const walk_lens *lens = &walk->lenses.items[eye->lens];
    /* The depths of a warped shadow map are not linear across it. */
    const bool can_draw = !lens->parallel || vec_is_zero(lens->w.normal);
    for (uint32_t i = 0; can_draw && i < walk->reached.count; i++) {
        const reached_zone *known = &walk->reached.items[i];
        for (uint32_t at = known->first_beam; at != NONE; at = walk->beams.items[at].next_in_zone) {
            if (eye_of_beam(&view->occlusion, &walk->beams.items[at]) == eye) {
                judge_beam(view, at);
            }
        }
        if (!occlusion_draw_zone(view, eye_index, known)) {
            return false;
        }
    }
    view->walk.widened |= eye->edge_count > view->occlusion.settings.budget;
    for (uint32_t i = 0; i < eye->strokes.count; i++) {
        view->answer.blocker_edges += eye->strokes.items[i].cluster->edge_count;
    }
    view->answer.blockers_drawn += eye->strokes.count;
    return true;
}

static bool zone_lists(const portal_walk *walk, uint32_t zone_number, uint32_t index) {
    const reached_zone *known = walk_reached(walk, zone_number);
    for (uint32_t at = known ? known->first_beam : NONE; at != NONE;
         at = walk->beams.items[at].next_in_zone) {
        const walk_beam *beam = &walk->beams.items[at];
        const pcz_box box = node_box_in(walk->world, &walk->world->nodes.items[index],
                                        walk->lenses.items[beam->lens].frame);
        if (beam_lists_box(walk, beam, &box, index)) {
            return true;
        }
    }
    return false;
}

/* They cannot wait for the gathering, which passes over whole zones and cells. */
static bool find_exempt(pcz_view *view) {
    const portal_walk *walk = &view->walk;
    const pcz_world *world = walk->world;
    ID_SET_EACH (&world->roles.exempt, index) {
        const node_record *node = &world->nodes.items[index];
        if (!node_is_indexed(node) || !(node->mask & view->mask)) {
            continue;
        }
        bool listed = zone_lists(walk, node->home, index);
        for (uint32_t at = node->first_visit; at != NONE; at = world->visits.items[at].next) {
            listed = listed || zone_lists(walk, world->visits.items[at].zone, index);
        }
        if (listed && !array_push(&walk->allocator, &view->occlusion.exempt, index)) {
            return false;
        }
    }
    return true;
}

static void drop_blocked_beams(pcz_view *view, reached_zone *known) {
    walk_beam *beams = view->walk.beams.items;
    uint32_t *link = &known->first_beam;
    known->rect = (pcz_rect){1, 1, -1, -1};
    for (uint32_t at = *link; at != NONE; at = beams[at].next_in_zone) {
        if (!beam_is_blocked(&view->occlusion, at)) {
            *link = known->last_beam = at;
            link = &beams[at].next_in_zone;
            known->rect = rect_union(known->rect, beams[at].rect);
        }
    }
    *link = NONE;
}

static void drop_blocked(pcz_view *view) {
    portal_walk *walk = &view->walk;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < walk->reached.count; i++) {
        reached_zone known = walk->reached.items[i];
        const bool had_beams = known.first_beam != NONE;
        drop_blocked_beams(view, &known);
        if (had_beams && known.first_beam == NONE) {
            walk->places.items[known.zone] = 0;
            array_put(&view->occlusion.blocked_zones, zone_handle(walk->world, known.zone));
        } else {
            walk->reached.items[kept++] = known;
            walk->places.items[known.zone] = kept;
        }
    }
    walk->reached.count = kept;
    for (uint32_t i = 0; i < walk->sightings.count; i++) {
        walk_beam *seen = &walk->sightings.items[i];
        if (seen->parent != NONE &&
            (beam_is_blocked(&view->occlusion, seen->parent) || portal_is_hidden(view, seen))) {
            seen->gate = NONE;
        }
    }
}

bool occlusion_run(pcz_view *view, const pcz_view_desc *desc) {
    const portal_walk *walk = &view->walk;
    view_occlusion *state = &view->occlusion;
    if (!has_hiders(walk)) {
        return true;
    }
    state->settings = settings_of(desc);
    state->verdicts.count = 0;
    if (!find_eyes(view) || !find_exempt(view) ||
        !array_fit_zeroed(&walk->allocator, &state->verdicts, walk->beams.count) ||
        !array_reserve(&walk->allocator, &state->stack, walk->beams.count) ||
        !array_reserve(&walk->allocator, &state->blocked_zones, walk->reached.count) ||
        !marks_fit(&walk->allocator, &view->node_marks, walk->world->nodes.count)) {
        return false;
    }
    state->on = true;
    for (uint32_t i = 0; i < state->eye_count; i++) {
        if (!draw_eye(view, i)) {
            return false;
        }
    }
    drop_blocked(view);
    return true;
}
