/* Listing the chunks of zones' own surfaces that a view's beams meet. */
#include "view/view.h"
#include "world/frame.h"
#include "world/handle.h"
#include "zone/surface.h"

enum { DEFAULT_SCREEN_HEIGHT = 1080 };

typedef struct chunk_search {
    pcz_geometry_search search; /* first */
    pcz_view *view;
    const reached_zone *known;
    bool out_of_memory;
} chunk_search;

static bool wants(pcz_geometry_search *search, const pcz_geometry_box *own_box) {
    const chunk_search *job = (const chunk_search *)search;
    const portal_walk *walk = &job->view->walk;
    const pcz_box box = box_of_geometry(own_box);
    for (uint32_t at = job->known->first_beam; at != NONE;
         at = walk->beams.items[at].next_in_zone) {
        const walk_beam *beam = &walk->beams.items[at];
        if (beam_lists_box(walk, beam, &box, NONE) && occlusion_shows_box(job->view, beam, &box)) {
            return true;
        }
    }
    return false;
}

static bool take(pcz_geometry_search *search, const pcz_geometry_chunk *found) {
    chunk_search *job = (chunk_search *)search;
    const pcz_chunk chunk = geometry_chunk(job->view->walk.world, job->known->zone, found);
    job->out_of_memory =
        job->out_of_memory || !array_push(&job->view->walk.allocator, &job->view->chunks, chunk);
    return !job->out_of_memory;
}

/* In perspective, a length at one distance looks largest in a corner of the screen, by the square
 * of the secant of that corner's angle. */
double pixels_per_unit(const walk_lens *lens, double screen_height) {
    const line3 top = lens_screen_ray(lens, 0, 1);
    const line3 bottom = lens_screen_ray(lens, 0, -1);
    if (lens->parallel) {
        return screen_height / vec_distance(top.origin, bottom.origin);
    }
    double stretch = 1;
    for (int corner = 0; corner < 4; corner++) {
        const line3 sight = lens_screen_ray(lens, corner & 1 ? 1 : -1, corner & 2 ? 1 : -1);
        stretch = greater(stretch, vec_length2(sight.step));
    }
    return stretch * screen_height / vec_distance(top.step, bottom.step);
}

pcz_status detail_check(const pcz_world *world, const pcz_detail *detail, pcz_error *error) {
    CHECK_RESERVED(detail, error);
    if (!is_coordinate(detail->screen_height) || detail->screen_height < 0 ||
        !is_coordinate(detail->pixel_error) || detail->pixel_error < 0) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "the screen's height or the pixel error is negative, or " NOT_A_COORDINATE);
    }
    walk_lens lens;
    uint32_t start;
    return detail->camera ? lens_of_camera(world, detail->camera, &lens, &start, error) : PCZ_OK;
}

chunk_levels chunk_levels_of(const pcz_view *view, const pcz_detail *detail) {
    static const pcz_detail usual = {0};
    detail = detail ? detail : &usual;
    chunk_levels levels = {.lens = view->walk.lenses.items[0], .pixel_error = detail->pixel_error};
    uint32_t start;
    if (detail->camera) {
        (void)lens_of_camera(view->walk.world, detail->camera, &levels.lens, &start, NULL);
    }
    levels.pixels_per_unit = pixels_per_unit(
        &levels.lens, detail->screen_height > 0 ? detail->screen_height : DEFAULT_SCREEN_HEIGHT);
    return levels;
}

pcz_geometry_search chunk_search_of(const pcz_view *view, const chunk_levels *levels,
                                    const zone_record *zone) {
    const pcz_vec3 eye =
        frame_point(view->walk.world, levels->lens.frame, zone->frame, levels->lens.eye);
    return (pcz_geometry_search){.struct_size = sizeof(pcz_geometry_search),
                                 .mask = view->mask,
                                 .eye = {eye.x, eye.y, eye.z},
                                 .pixels_per_unit = levels->pixels_per_unit,
                                 .pixel_error = levels->pixel_error,
                                 .parallel = levels->lens.parallel};
}

static bool list_chunks(pcz_view *view, const pcz_detail *detail) {
    const portal_walk *walk = &view->walk;
    const chunk_levels levels = chunk_levels_of(view, detail);
    chunk_search job = {.view = view};
    view->chunks.count = 0;
    for (uint32_t i = 0; i < walk->reached.count && !job.out_of_memory; i++) {
        job.known = &walk->reached.items[i];
        const zone_record *zone = &walk->world->zones.items[job.known->zone];
        if (zone->index->surface) {
            job.search = chunk_search_of(view, &levels, zone);
            job.search.wants = wants;
            job.search.take = take;
            surface_chunks(zone->index, &job.search);
        }
    }
    return !job.out_of_memory;
}

pcz_status pcz_view_chunks(pcz_view *view, const pcz_world *world, const pcz_detail *detail,
                           const pcz_chunks **out) {
    if (!view || !out) {
        return FAIL(view ? &view->error : NULL, PCZ_ERROR_ARGUMENT,
                    "the place for the answer is null");
    }
    TRY(world_check_readable(world, &view->error));
    TRY(detail ? detail_check(world, detail, &view->error) : PCZ_OK);
    TRY(view_check_current(view, world));
    if (!list_chunks(view, detail)) {
        return FAIL_MEMORY(&view->error);
    }
    view->chunk_answer = (pcz_chunks){view->chunks.items, view->chunks.count};
    *out = &view->chunk_answer;
    return PCZ_OK;
}
