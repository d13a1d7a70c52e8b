/* The objects that can cast a light's shadows. A light is listed for the whole of each object that
 * it touches, so they are those in its reach, and those that shade the rest of such an object: the
 * roof over a floor that has a patch of sun on it. */
#include "index/search.h"
#include "light/shafts.h"
#include "query/query.h"
#include "trace/warp.h"
#include "world/frame.h"
#include "world/light_paths.h"

typedef struct collector {
    index_search search;
    pcz_query *query;
    const light_record *light;
    const light_path *path;
    uint32_t mask;
    pcz_box lit;       /* round all that the path has been found to touch */
    pcz_box shaft;     /* round that and the light */
    bool in_the_shaft; /* the second search of a path */
    bool out_of_memory;
} collector;

static bool meets(collector *job, const pcz_box *box, bool receives) {
    if (job->in_the_shaft) {
        return box_meets(&job->shaft, box) &&
               box_distance2(box, job->path->origin) <= job->light->range * job->light->range;
    }
    const bool lit = light_path_meets_box(job->light, job->path, box);
    job->lit = lit && receives ? box_union(job->lit, *box) : job->lit;
    return lit;
}

static bool list_node(collector *job, uint32_t index) {
    const pcz_world *world = job->search.world;
    pcz_query *query = job->query;
    if (marks_has(&query->node_marks, index)) {
        return true;
    }
    const pcz_hit hit = {node_handle(world, index), node_object(world, index).id,
                         zone_handle(world, job->path->zone), 0};
    if (!array_push(&query->walk.allocator, &query->hits, hit)) {
        job->out_of_memory = true;
        return false;
    }
    marks_add(&query->node_marks, index);
    return true;
}

static bool try_node(collector *job, uint32_t index) {
    const node_record *node = &job->search.world->nodes.items[index];
    const pcz_box box = node_box_in(job->search.world, node, job->search.zone->frame);
    return !meets(job, &box, !(node->head.state & NODE_GLOBAL)) || !(node->mask & job->mask) ||
           list_node(job, index);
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

static bool take_echo(void *user, const echo *found) {
    collector *job = user;
    const pcz_world *world = job->search.world;
    pcz_query *query = job->query;
    if (!meets(job, &found->box, true) || !(world->nodes.items[found->node].mask & job->mask)) {
        return true;
    }
    const pcz_echo listed = echo_for_caller(world, found);
    for (uint32_t i = 0; i < query->echoes.count; i++) {
        if (query->echoes.items[i].object.node.bits == listed.object.node.bits &&
            query->echoes.items[i].portal.bits == listed.portal.bits) {
            return true;
        }
    }
    job->out_of_memory =
        job->out_of_memory || !array_push(&query->walk.allocator, &query->echoes, listed);
    return !job->out_of_memory && list_node(job, found->node);
}

static void search_zone(collector *job) {
    const pcz_world *world = job->search.world;
    search_cull(&job->search);
    ID_SET_EACH (&world->globals, index) {
        try_node(job, index);
    }
    if (world->warp_count > 0) {
        echoes_each(world, job->search.zone, job->in_the_shaft ? &job->shaft : &job->path->bounds,
                    UINT32_MAX, take_echo, job);
    }
}

static pcz_box shaft_to(const collector *job, pcz_box lit) {
    const light_path *path = job->path;
    if (!job->light->parallel) {
        return box_with_point(lit, path->origin);
    }
    const pcz_vec3 back = vec_scale(path->direction, -4 * PCZ_MAX_COORDINATE);
    return box_union(lit, (pcz_box){vec_add(lit.min, back), vec_add(lit.max, back)});
}

static void search_path(collector *job) {
    const light_path *path = job->path;
    const zone_record *zone = &job->search.world->zones.items[path->zone];
    const bool narrowed = path->gate != NONE;
    job->in_the_shaft = false;
    job->lit = zone->index->surface ? box_everything() : box_nothing();
    /* What receives a shadow need not have the mask of what casts one. */
    search_set_region(&job->search, zone, &path->bounds, narrowed ? UINT32_MAX : job->mask);
    if (path->plane_count > 0) {
        search_add_planes(&job->search, &job->light->planes.items[path->first_plane],
                          path->plane_count);
    }
    search_zone(job);
    if (narrowed && !box_is_empty(&job->lit) && !job->out_of_memory) {
        job->in_the_shaft = true;
        job->shaft = shaft_to(job, job->lit);
        search_set_region(&job->search, zone, &job->shaft, job->mask);
        search_zone(job);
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
    job.mask = mask ? mask : ~world->hidden_bits;
    job.out_of_memory = false;
    const light_record *light = &world->lights.items[index];
    query->answer.exact = true;
    for (uint32_t k = 0; k < light_part_count(world, light); k++) {
        job.light = light_part(world, light, k);
        for (uint32_t i = first_own_path(job.light);
             i < job.light->paths.count && !job.out_of_memory; i++) {
            job.path = &job.light->paths.items[i];
            search_path(&job);
        }
        query->answer.exact = query->answer.exact && job.light->exact;
    }
    return query_finish(query, job.out_of_memory, 0, job.search.faults, out);
}
