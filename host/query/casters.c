/* The objects in a light's cached reach. */
#include "index/search.h"
#include "query/query.h"
#include "world/frame.h"
#include "world/light_paths.h"

typedef struct collector {
    index_search search;
    pcz_query *query;
    const light_record *light;
    const light_path *path;
    uint32_t mask;
    bool out_of_memory;
} collector;

static bool try_node(collector *job, uint32_t index) {
    const pcz_world *world = job->search.world;
    pcz_query *query = job->query;
    const node_record *node = &world->nodes.items[index];
    const pcz_box box = node_box_in(world, node, job->search.zone->frame);
    if (marks_has(&query->node_marks, index) || !(node->mask & job->mask) ||
        !light_path_meets_box(job->light, job->path, &box)) {
        return true;
    }
    const pcz_hit hit = {node_handle(world, index), node->id, zone_handle(world, job->path->zone),
                         0};
    if (!array_push(&query->walk.allocator, &query->hits, hit)) {
        job->out_of_memory = true;
        return false;
    }
    marks_add(&query->node_marks, index);
    return true;
}

static bool take(index_search *search, const uint32_t *slots, uint32_t count) {
    search_prefetch_nodes(search, slots, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!try_node((collector *)search, search->zone->slots.items[slots[i]].node)) {
            return false;
        }
    }
    return true;
}

static void search_path(collector *job) {
    const pcz_world *world = job->search.world;
    const light_path *path = job->path;
    search_set_region(&job->search, &world->zones.items[path->zone], &path->bounds, job->mask);
    if (path->plane_count > 0) {
        search_add_planes(&job->search, &job->light->planes.items[path->first_plane],
                          path->plane_count);
    }
    search_cull(&job->search);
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
    search_init(&job.search, world, false, take);
    job.query = query;
    job.light = &world->lights.items[index];
    job.mask = mask ? mask : UINT32_MAX;
    job.out_of_memory = false;
    for (uint32_t i = 0; i < job.light->paths.count && !job.out_of_memory; i++) {
        job.path = &job.light->paths.items[i];
        search_path(&job);
    }
    query->answer.exact = job.light->exact;
    return query_finish(query, job.out_of_memory, 0, job.search.faults, out);
}
