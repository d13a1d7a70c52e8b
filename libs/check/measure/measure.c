#include "check/measure/measurer.h"

enum { DEFAULT_VIEWS = 400, DEFAULT_RAYS = 2304, TIMINGS = 3 };

#define INCHES_IN_A_METRE 39.37
/* What drawing is taken to cost, in microseconds. */
#define OBJECT_COST 1.0
#define TRIANGLE_COST 0.002

static pcz_status check_desc(const pcz_measure_desc *desc, pcz_error *error) {
    CHECK_RESERVED(desc, error);
    if (desc->camera_count > PCZ_MAX_MEASURED_VIEWS || desc->view_count > PCZ_MAX_MEASURED_VIEWS ||
        desc->ray_count > PCZ_MAX_MEASURED_RAYS) {
        return FAIL(error, PCZ_ERROR_LIMIT, "the limits are %u views, and %u rays in each",
                    PCZ_MAX_MEASURED_VIEWS, PCZ_MAX_MEASURED_RAYS);
    }
    const double metre = desc->units_per_meter;
    if (metre != 0 && !(metre >= PCZ_MIN_SCALE && metre <= PCZ_MAX_SCALE)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "a metre must be from %g to %g units", PCZ_MIN_SCALE,
                    PCZ_MAX_SCALE);
    }
    for (uint32_t i = 0; i < desc->camera_count; i++) {
        const pcz_camera *camera = desc->cameras ? &desc->cameras[i] : NULL;
        if (!camera || camera->matrices || camera->node.bits || camera->ortho_height != 0) {
            return FAIL(error, PCZ_ERROR_ARGUMENT,
                        "camera %u is null or orthographic, or has a node or matrices", i);
        }
    }
    return PCZ_OK;
}

static pcz_status cull(measurer *job, pcz_view *view, uint32_t index, uint32_t flags,
                       const pcz_visible **out) {
    const pcz_view_desc desc = {.camera = job->cameras.items[index], .flags = flags};
    const pcz_status status = pcz_view_cull(view, job->all.world, &desc, out);
    return status == PCZ_OK
               ? PCZ_OK
               : FAIL(job->error, status, "camera %u: %s", index, pcz_view_error(view));
}

/* Adds a view's part of each mean. */
static pcz_status add_cost(measurer *job, pcz_view *view, uint32_t index, uint32_t flags,
                           pcz_cull_cost *cost, const pcz_visible **out) {
    double us = INFINITY;
    for (int i = 0; i < TIMINGS; i++) {
        const double start = thread_microseconds();
        TRY(cull(job, view, index, flags, out));
        us = lesser(us, thread_microseconds() - start);
    }
    const pcz_chunks *chunks = NULL;
    TRY(pcz_view_chunks(view, job->all.world, &(pcz_detail){.pixel_error = PCZ_FINEST}, &chunks));
    double triangles = 0;
    for (uint32_t i = 0; i < chunks->count; i++) {
        triangles += chunks->chunks[i].triangle_count;
    }
    for (uint32_t i = 0; i < (*out)->object_count; i++) {
        const object_state *state = targets_object(job, (*out)->objects[i].node);
        triangles += state ? state->face_count : 0;
    }
    cost->us += us / job->cameras.count;
    cost->objects += (double)(*out)->object_count / job->cameras.count;
    cost->triangles += triangles / job->cameras.count;
    cost->drawn = lesser(cost->triangles / greater((double)job->triangle_count, 1), 1);
    return PCZ_OK;
}

static pcz_status measure_view(measurer *job, uint32_t index) {
    pcz_measurement *facts = &job->result->facts;
    const pcz_visible *plain = NULL, *occluded = NULL;
    TRY(cull(job, job->plain_view, index, PCZ_VIEW_BEAMS, &plain));
    TRY(type_times_note_searches(job, index, plain));
    TRY(add_cost(job, job->plain_view, index, 0, &facts->plain, &plain));
    TRY(add_cost(job, job->occluded_view, index, PCZ_VIEW_OCCLUSION, &facts->with_occlusion,
                 &occluded));
    return misses_find(job, index, plain, occluded);
}

static double frame_cost(const pcz_cull_cost *cost) {
    return cost->us + OBJECT_COST * cost->objects + TRIANGLE_COST * cost->triangles;
}

static pcz_status take_cameras(measurer *job) {
    if (!array_reserve(&job->all.allocator, &job->cameras, job->desc.camera_count)) {
        return PCZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < job->desc.camera_count; i++) {
        array_put(&job->cameras, job->desc.cameras[i]);
    }
    return PCZ_OK;
}

static pcz_status run(measurer *job) {
    const pcz_allocator *allocator = &job->all.allocator;
    measurement *result = job->result = memory_allocate_zeroed(allocator, sizeof *result);
    if (!result) {
        return PCZ_ERROR_MEMORY;
    }
    result->allocator = *allocator;
    TRY(pcz_view_create(allocator, &job->plain_view));
    TRY(pcz_view_create(allocator, &job->occluded_view));
    TRY(pcz_query_create(allocator, &job->query));
    measurer_report(job, "choosing views", 0);
    TRY(targets_gather(job));
    TRY(job->desc.camera_count ? take_cameras(job) : viewpoints_pick(job));
    for (uint32_t i = 0; i < job->cameras.count; i++) {
        measurer_report(job, "casting rays", (double)i / job->cameras.count);
        TRY(measure_view(job, i));
    }
    TRY(job->cast_status);
    TRY(type_times_take(job));
    pcz_measurement *facts = &result->facts;
    facts->view_count = job->cameras.count;
    facts->misses = result->misses.items;
    facts->miss_count = result->misses.count;
    facts->back_misses = result->back_misses.items;
    facts->back_miss_count = result->back_misses.count;
    facts->types = result->types.items;
    facts->type_count = result->types.count;
    facts->zones = result->zones.items;
    facts->zone_count = result->zones.count;
    facts->occlusion_pays = facts->with_occlusion.triangles < facts->plain.triangles &&
                            frame_cost(&facts->with_occlusion) < frame_cost(&facts->plain);
    return PCZ_OK;
}

static void release(measurer *job) {
    const pcz_allocator *allocator = &job->all.allocator;
    pcz_view_destroy(job->plain_view);
    pcz_view_destroy(job->occluded_view);
    pcz_query_destroy(job->query);
    array_release(allocator, &job->faces);
    array_release(allocator, &job->tree_storage);
    array_release(allocator, &job->objects);
    array_release(allocator, &job->object_of_slot);
    array_release(allocator, &job->cameras);
    array_release(allocator, &job->searches);
    array_release(allocator, &job->search_counts);
    inventory_release(&job->all);
}

pcz_status pcz_level_measure(const pcz_level *level, const pcz_measure_desc *desc,
                             pcz_measurement **out, pcz_error *error) {
    if (!level || !out) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "the level or the place for the answer is null");
    }
    pcz_error cause = {""};
    measurer job = {.desc = desc ? *desc : (pcz_measure_desc){0}, .error = &cause};
    TRY(check_desc(&job.desc, error));
    job.random = job.desc.seed;
    job.desc.view_count = job.desc.view_count ? job.desc.view_count : DEFAULT_VIEWS;
    job.desc.ray_count = job.desc.ray_count ? job.desc.ray_count : DEFAULT_RAYS;
    if (job.desc.units_per_meter == 0) {
        job.desc.units_per_meter = pcz_level_up(level).z > 0 ? INCHES_IN_A_METRE : 1;
    }
    pcz_status status = inventory_take(level, &job.all, &cause);
    if (status == PCZ_OK) {
        status = run(&job);
    }
    release(&job);
    if (status != PCZ_OK) {
        pcz_measurement_destroy(job.result ? &job.result->facts : NULL);
        return FAIL(error, status, "%s",
                    cause.message[0] ? cause.message : pcz_status_text(status));
    }
    *out = &job.result->facts;
    return PCZ_OK;
}

void pcz_measurement_destroy(pcz_measurement *facts) {
    measurement *result = (measurement *)facts;
    if (result) {
        const pcz_allocator allocator = result->allocator;
        array_release(&allocator, &result->misses);
        array_release(&allocator, &result->back_misses);
        array_release(&allocator, &result->types);
        array_release(&allocator, &result->zone_types);
        array_release(&allocator, &result->zones);
        memory_release(&allocator, result, sizeof *result);
    }
}
