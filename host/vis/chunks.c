/* Listing the chunks of zones' own surfaces that a view's beams meet. */
#include "scene/frame.h"
#include "scene/geometry.h"
#include "scene/handle.h"
#include "vis/view.h"

enum { DEFAULT_SCREEN_HEIGHT = 1080 };

typedef struct chunk_search {
    pcz_geometry_search search; /* first */
    pcz_view *view;
    const reached_zone *known;
    bool out_of_memory;
} chunk_search;

static bool wants(pcz_geometry_search *search, const pcz_geometry_box *own_box) {
    const chunk_search *job = (const chunk_search *)search;
    const walk *way = &job->view->walk;
    const pcz_box box = box_of_geometry(own_box);
    for (uint32_t at = job->known->first_beam; at != NONE; at = way->beams.items[at].next_in_zone) {
        const beam *ray = &way->beams.items[at];
        if (beam_meets_box(way, ray, &box) && beam_shadow_on(way, ray, &box, NONE) == NONE) {
            return true;
        }
    }
    return false;
}

static bool take(pcz_geometry_search *search, const pcz_geometry_chunk *found) {
    chunk_search *job = (chunk_search *)search;
    const pcz_world *world = job->view->walk.world;
    const zone *place = &world->zones.items[job->known->zone];
    const pcz_transform to_frame = affine_shift(vec_of_array(found->origin));
    const pcz_chunk chunk = {
        .zone = zone_handle(world, job->known->zone),
        .key = found->key,
        .version = geometry_version(place->index, found->version),
        .level = found->level,
        .vertex_count = found->vertex_count,
        .triangle_count = found->triangle_count,
        .error = found->error,
        .bounds = frame_box(world, place->frame, WORLD_FRAME, box_of_geometry(&found->box)),
        .to_world = affine_compose(frame_world(world, place->frame), &to_frame)};
    job->out_of_memory =
        job->out_of_memory || !array_push(&job->view->walk.allocator, &job->view->chunks, chunk);
    return !job->out_of_memory;
}

/* In perspective, a length at one distance looks largest in a corner of the screen, by the square
 * of the secant of that corner's angle. */
static double pixels_per_unit(const lens *optic, double screen_height) {
    const line top = lens_screen_ray(optic, 0, 1);
    const line bottom = lens_screen_ray(optic, 0, -1);
    if (optic->parallel) {
        return screen_height / vec_distance(top.origin, bottom.origin);
    }
    double stretch = 1;
    for (int corner = 0; corner < 4; corner++) {
        const line sight = lens_screen_ray(optic, corner & 1 ? 1 : -1, corner & 2 ? 1 : -1);
        stretch = greater(stretch, vec_length2(sight.step));
    }
    return stretch * screen_height / vec_distance(top.step, bottom.step);
}

static bool list_chunks(pcz_view *view, const lens *optic, const pcz_detail *detail) {
    const walk *way = &view->walk;
    const double height = detail->screen_height > 0 ? detail->screen_height : DEFAULT_SCREEN_HEIGHT;
    chunk_search job = {.search = {.struct_size = sizeof job.search,
                                   .mask = view->mask,
                                   .pixels_per_unit = pixels_per_unit(optic, height),
                                   .pixel_error = detail->pixel_error,
                                   .parallel = optic->parallel,
                                   .wants = wants,
                                   .take = take},
                        .view = view};
    view->chunks.count = 0;
    for (uint32_t i = 0; i < way->reached.count && !job.out_of_memory; i++) {
        job.known = &way->reached.items[i];
        const zone *place = &way->world->zones.items[job.known->zone];
        if (place->index->surface) {
            const pcz_vec3 eye = frame_point(way->world, optic->frame, place->frame, optic->eye);
            for (int axis = 0; axis < 3; axis++) {
                job.search.eye[axis] = vec_axis(eye, axis);
            }
            place->index->type->geometry->chunks(place->index->surface, &job.search);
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
    lens optic = view->walk.lenses.items[0];
    uint32_t start;
    TRY(detail->camera ? lens_of_camera(world, detail->camera, &optic, &start, &view->error)
                       : PCZ_OK);
    if (!list_chunks(view, &optic, detail)) {
        return FAIL_MEMORY(&view->error);
    }
    view->chunk_answer = (pcz_chunks){view->chunks.items, view->chunks.count};
    *out = &view->chunk_answer;
    return PCZ_OK;
}
