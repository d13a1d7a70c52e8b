#include "cli/bench/driver.h"

#include "cli/bench/job_threads.h"
#include "cli/bench/replay.h"
#include "cli/bench/searches.h"
#include "cli/bench/stage.h"
#include "cli/bench/throughput.h"

/* The view, the query and their descriptors are used again and again, as an engine would. */
typedef struct driver {
    stage scene;
    uint32_t budget;
    pcz_view *view;
    const pcz_visible *visible;
    pcz_query *query;
    pcz_ray_desc ray;
    pcz_overlap_desc overlap;
} driver;

static pcz_status build(void *engine) {
    driver *self = engine;
    if (pcz_view_create(NULL, &self->view) != PCZ_OK ||
        pcz_query_create(NULL, &self->query) != PCZ_OK) {
        return FAIL_MEMORY(self->scene.error);
    }
    return stage_build(&self->scene);
}

static pcz_status move(void *engine, const vec3s *positions) {
    driver *self = engine;
    return stage_move(&self->scene, positions);
}

static uint32_t home(void *engine, uint32_t object) {
    const driver *self = engine;
    return stage_home(&self->scene, object);
}

static pcz_status cull(void *engine, uint32_t camera, uint32_t *count) {
    driver *self = engine;
    const pcz_view_desc desc = stage_view(&self->scene, camera, self->budget);
    const pcz_status status = pcz_view_cull(self->view, self->scene.world, &desc, &self->visible);
    if (status != PCZ_OK) {
        return FAIL(self->scene.error, status, "%s: camera %u: %s", self->scene.path, camera,
                    pcz_view_error(self->view));
    }
    *count = self->visible->object_count;
    return PCZ_OK;
}

static uint32_t seen(void *engine, uint32_t index) {
    const driver *self = engine;
    return (uint32_t)self->visible->objects[index].id;
}

static pcz_status query_failed(const driver *self, pcz_status status) {
    return FAIL(self->scene.error, status, "%s: %s", self->scene.path,
                pcz_query_error(self->query));
}

static pcz_status cast_ray(void *engine, const workload_query *query, uint32_t *count) {
    driver *self = engine;
    self->ray.origin = stage_vector(query->point);
    self->ray.direction = stage_vector(query->vector);
    self->ray.zone = self->scene.zones[query->zone];
    const pcz_hits *hits = NULL;
    const pcz_status status = pcz_query_ray(self->query, self->scene.world, &self->ray, &hits);
    if (status != PCZ_OK) {
        return query_failed(self, status);
    }
    *count = hits->count;
    return PCZ_OK;
}

static pcz_status overlap(driver *self, const workload_query *query, uint32_t *count) {
    self->overlap.center = stage_vector(query->point);
    self->overlap.zone = self->scene.zones[query->zone];
    const pcz_hits *hits = NULL;
    const pcz_status status =
        pcz_query_overlap(self->query, self->scene.world, &self->overlap, &hits);
    if (status != PCZ_OK) {
        return query_failed(self, status);
    }
    *count = hits->count;
    return PCZ_OK;
}

static pcz_status overlap_sphere(void *engine, const workload_query *query, uint32_t *count) {
    driver *self = engine;
    self->overlap.radius = query->vector.x;
    return overlap(self, query, count);
}

static pcz_status overlap_box(void *engine, const workload_query *query, uint32_t *count) {
    driver *self = engine;
    self->overlap.half_size = stage_vector(query->vector);
    return overlap(self, query, count);
}

static pcz_status find_pairs(void *engine, uint32_t *count) {
    driver *self = engine;
    const pcz_pairs *pairs = NULL;
    const pcz_status status = pcz_query_pairs(self->query, self->scene.world, NULL, &pairs);
    if (status != PCZ_OK) {
        return query_failed(self, status);
    }
    *count = pairs->count;
    return PCZ_OK;
}

static pcz_status run_queries(driver *self, const replay *run) {
    self->ray.mode = PCZ_RAY_ALL;
    TRY(replay_queries(run, "ray_all", &run->load->rays, cast_ray));
    self->ray.mode = PCZ_RAY_NEAREST;
    TRY(replay_queries(run, "ray_nearest", &run->load->rays, cast_ray));
    self->overlap = (pcz_overlap_desc){.kind = PCZ_OVERLAP_SPHERE};
    TRY(replay_queries(run, "sphere", &run->load->spheres, overlap_sphere));
    self->overlap = (pcz_overlap_desc){.kind = PCZ_OVERLAP_BOX};
    TRY(replay_queries(run, "box", &run->load->boxes, overlap_box));
    return replay_pairs(run, find_pairs);
}

static pcz_status run_phases(driver *self, const driver_settings *settings) {
    const replay run = replay_begin(self->scene.load, "pcz", self, self->scene.error);
    TRY(replay_build(&run, build));
    TRY(replay_update(&run, move, home));
    TRY(replay_cull(&run, cull, seen, settings->dump_path));
    TRY(run_queries(self, &run));
    replay_memory(&run);
    TRY(settings->searches ? searches_run(&run, &self->scene) : PCZ_OK);
    if (settings->threads > 0 && run.load->cameras.count > 0) {
        throughput rate;
        TRY(throughput_measure(&self->scene, self->budget, settings->threads, &rate));
        replay_print(&run, "threads", NULL,
                     "\"threads\":%u,\"views_per_s\":%.0f,\"one_thread_views_per_s\":%.0f",
                     settings->threads, rate.together, rate.alone);
    }
    if (settings->threads > 0 && run.load->movers.count > 0) {
        job_threads_times frame;
        TRY(job_threads_measure(&self->scene, settings->threads, &frame));
        replay_print(&run, "jobs", NULL, "\"threads\":%u,\"us\":%.2f,\"one_thread_us\":%.2f",
                     settings->threads, frame.together, frame.alone);
    }
    return PCZ_OK;
}

pcz_status driver_run(pcz_registry *registry, const driver_settings *settings, pcz_error *error) {
    workload load;
    TRY(workload_read(settings->workload_path, &load, error));
    driver self = {.scene = {.load = &load,
                             .path = settings->workload_path,
                             .registry = registry,
                             .zone_type = settings->zone_type,
                             .turn = settings->turn,
                             .volumes = settings->volumes,
                             .lights = settings->lights,
                             .moving_lights = settings->moving_lights,
                             .error = error},
                   .budget = settings->exact ? PCZ_BUDGET_UNLIMITED : 0};
    const pcz_status status = run_phases(&self, settings);
    pcz_query_destroy(self.query);
    pcz_view_destroy(self.view);
    stage_release(&self.scene);
    workload_release(&load);
    return status;
}
