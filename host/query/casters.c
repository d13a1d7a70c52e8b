/* The objects in a light's cached reach. */
#include "query/query.h"
#include "scene/finder.h"
#include "scene/frame.h"
#include "scene/light_reach.h"

typedef struct collector {
    finder find;
    pcz_query *query;
    const light *lamp;
    const light_path *path;
    uint32_t mask;
    bool out_of_memory;
} collector;

static bool try_node(collector *job, uint32_t index) {
    const pcz_world *world = job->find.world;
    pcz_query *query = job->query;
    const node *item = &world->nodes.items[index];
    const pcz_box box = node_box_in(world, item, job->find.place->frame);
    if (marks_has(&query->node_marks, index) || !(item->mask & job->mask) ||
        !light_path_meets_box(job->lamp, job->path, &box)) {
        return true;
    }
    const pcz_hit hit = {node_handle(world, index), item->id, zone_handle(world, job->path->zone),
                         0};
    if (!array_push(&query->walk.allocator, &query->hits, hit)) {
        job->out_of_memory = true;
        return false;
    }
    marks_add(&query->node_marks, index);
    return true;
}

static bool take(finder *find, const uint32_t *slots, uint32_t count) {
    finder_prefetch_nodes(find, slots, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!try_node((collector *)find, find->place->seats.items[slots[i]].node)) {
            return false;
        }
    }
    return true;
}

static void search_path(collector *job) {
    const pcz_world *world = job->find.world;
    const light_path *path = job->path;
    finder_set_region(&job->find, &world->zones.items[path->zone], &path->bounds, job->mask);
    if (path->plane_count > 0) {
        finder_add_planes(&job->find, &job->lamp->planes.items[path->first_plane],
                          path->plane_count);
    }
    finder_cull(&job->find);
    ID_SET_EACH (&world->globals, index) {
        try_node(job, index);
    }
}

pcz_status pcz_query_casters(pcz_query *query, const pcz_world *world, pcz_light handle,
                             uint32_t mask, const pcz_hits **out) {
    uint32_t index;
    TRY(query_begin(query, world, &handle, out));
    TRY(light_resolve(world, handle, &index, &query->error));
    collector job;
    finder_init(&job.find, world, false, take);
    job.query = query;
    job.lamp = &world->lights.items[index];
    job.mask = mask ? mask : UINT32_MAX;
    job.out_of_memory = false;
    for (uint32_t i = 0; i < job.lamp->paths.count && !job.out_of_memory; i++) {
        job.path = &job.lamp->paths.items[i];
        search_path(&job);
    }
    query->answer.exact = job.lamp->exact;
    return query_finish(query, job.out_of_memory, 0, job.find.faults, out);
}
