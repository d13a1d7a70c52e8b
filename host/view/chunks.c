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
        if (beam_meets_box(walk, beam, &box) && beam_occluder_of(walk, beam, &box, NONE) == NONE) {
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
static double pixels_per_unit(const walk_lens *lens, double screen_height) {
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

static bool list_chunks(pcz_view *view, const walk_lens *lens, const pcz_detail *detail) {
    const portal_walk *walk = &view->walk;
    const double height = detail->screen_height > 0 ? detail->screen_height : DEFAULT_SCREEN_HEIGHT;
    chunk_search job = {.search = {.struct_size = sizeof job.search,
                                   .mask = view->mask,
                                   .pixels_per_unit = pixels_per_unit(lens, height),
                                   .pixel_error = detail->pixel_error,
                                   .parallel = lens->parallel,
                                   .wants = wants,
                                   .take = take},
                        .view = view};
    view->chunks.count = 0;
    for (uint32_t i = 0; i < walk->reached.count && !job.out_of_memory; i++) {
        job.known = &walk->reached.items[i];
        const zone_record *zone = &walk->world->zones.items[job.known->zone];
        if (zone->index->surface) {
            const pcz_vec3 eye = frame_point(walk->world, lens->frame, zone->frame, lens->eye);
            for (int axis = 0; axis < 3; axis++) {
                job.search.eye[axis] = vec_axis(eye, axis);
            }
            surface_chunks(zone->index, &job.search);
        }
    }
    return !job.out_of_memory;
}

static pcz_status check_detail(const pcz_detail *detail, pcz_error *error) {
    CHECK_RESERVED(detail, error);
    if (!is_coordinate(detail->screen_height) || detail->screen_height < 0 ||
        !is_coordinate(detail->pixel_error) || detail->pixel_error < 0) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "the screen's height or the pixel error is negative, or " NOT_A_COORDINATE);
    }
    return PCZ_OK;
}

pcz_status pcz_view_chunks(pcz_view *view, const pcz_world *world, const pcz_detail *detail,
                           const pcz_chunks **out) {
    static const pcz_detail usual = {0};
    if (!view || !out) {
        return FAIL(view ? &view->error : NULL, PCZ_ERROR_ARGUMENT,
                    "the place for the answer is null");
    }
    detail = detail ? detail : &usual;
    TRY(world_check_readable(world, &view->error));
    TRY(check_detail(detail, &view->error));
    TRY(view_check_current(view, world));
    walk_lens lens = view->walk.lenses.items[0];
    uint32_t start;
    TRY(detail->camera ? lens_of_camera(world, detail->camera, &lens, &start, &view->error)
                       : PCZ_OK);
    if (!list_chunks(view, &lens, detail)) {
        return FAIL_MEMORY(&view->error);
    }
    view->chunk_answer = (pcz_chunks){view->chunks.items, view->chunks.count};
    *out = &view->chunk_answer;
    return PCZ_OK;
}
