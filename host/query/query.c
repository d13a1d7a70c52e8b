#include "query/query.h"

#include "query/surfaces.h"
#include "trace/locate.h"

/* Up to this many hits are sorted where they lie. */
enum { FEW_HITS = 24 };

pcz_status pcz_query_create(const pcz_allocator *allocator, pcz_query **out) {
    if (!out || !memory_allocator_is_whole(allocator)) {
        return PCZ_ERROR_ARGUMENT;
    }
    const pcz_allocator own = memory_allocator_or_default(allocator);
    *out = memory_allocate_zeroed(&own, sizeof **out);
    if (!*out) {
        return PCZ_ERROR_MEMORY;
    }
    (*out)->walk.allocator = own;
    return PCZ_OK;
}

void pcz_query_destroy(pcz_query *query) {
    if (!query) {
        return;
    }
    const pcz_allocator allocator = query->walk.allocator;
    walk_release(&query->walk);
    array_release(&allocator, &query->hits);
    array_release(&allocator, &query->echoes);
    array_release(&allocator, &query->node_marks);
    array_release(&allocator, &query->zone_marks);
    array_release(&allocator, &query->zones);
    array_release(&allocator, &query->crossed);
    array_release(&allocator, &query->pairs);
    array_release(&allocator, &query->sweep);
    array_release(&allocator, &query->strip_boxes);
    array_release(&allocator, &query->strip_ends);
    array_release(&allocator, &query->sweep_keys);
    array_release(&allocator, &query->pair_keys);
    array_release(&allocator, &query->ray_legs);
    array_release(&allocator, &query->overlap_legs);
    array_release(&allocator, &query->exits);
    array_release(&allocator, &query->exit_gates);
    array_release(&allocator, &query->exit_corners);
    array_release(&allocator, &query->exit_transforms);
    array_release(&allocator, &query->surface_notes);
    array_release(&allocator, &query->surface_hits);
    array_release(&allocator, &query->chunk_positions);
    array_release(&allocator, &query->chunk_indices);
    ranking_release(&allocator, &query->order);
    memory_release(&allocator, query, sizeof *query);
}

const char *pcz_query_error(const pcz_query *query) {
    return query ? query->error.message : "the query is null";
}

pcz_status query_begin(pcz_query *query, const pcz_world *world, const void *desc,
                       const void *out) {
    if (!query || !desc || !out) {
        return FAIL(query ? &query->error : NULL, PCZ_ERROR_ARGUMENT,
                    "the descriptor, or the place for the answer, is null");
    }
    TRY(world_check_readable(world, &query->error));
    query->hits.count = query->ray_legs.count = query->echoes.count = 0;
    query->surface_notes.count = 0;
    query->answer.surfaces = NULL;
    query->answer.exact = true;
    return marks_fit(&query->walk.allocator, &query->node_marks, world->nodes.count) &&
                   marks_fit(&query->walk.allocator, &query->zone_marks, world->zones.count)
               ? PCZ_OK
               : FAIL_MEMORY(&query->error);
}

pcz_status query_start_zone(pcz_query *query, const pcz_world *world, pcz_zone given,
                            pcz_vec3 point, uint32_t *out) {
    TRY(zone_resolve_start(world, given, out, &query->error));
    *out = *out != NONE ? locate_from(world, *out, point, NONE)
                        : locate_or_default(world, point, NONE);
    return PCZ_OK;
}

static inline bool hit_before(const pcz_hit *a, const pcz_hit *b, double sign) {
    return sign * a->distance < sign * b->distance ||
           (a->distance == b->distance && handle_index(a->node.bits) < handle_index(b->node.bits));
}

static bool sort_hits(pcz_query *query, double sign) {
    pcz_hit *hits = query->hits.items;
    const uint32_t count = query->hits.count;
    if (count <= FEW_HITS) {
        for (uint32_t i = 1; i < count; i++) {
            const pcz_hit next = hits[i];
            uint32_t at = i;
            for (; at > 0 && hit_before(&next, &hits[at - 1], sign); at--) {
                hits[at] = hits[at - 1];
            }
            hits[at] = next;
        }
        return true;
    }
    rank *ranks = ranking_begin(&query->walk.allocator, &query->order, count, sizeof *hits);
    if (!ranks) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        ranks[i] = (rank){sign * hits[i].distance, handle_index(hits[i].node.bits), i};
    }
    ranking_apply(&query->order, hits, count, sizeof *hits);
    return true;
}

pcz_status query_finish(pcz_query *query, bool out_of_memory, double sign, uint32_t plugin_faults,
                        const pcz_hits **out) {
    for (uint32_t i = 0; i < query->hits.count; i++) {
        marks_wipe(&query->node_marks, handle_index(query->hits.items[i].node.bits));
    }
    if (out_of_memory || (sign != 0 && !sort_hits(query, sign)) ||
        (query->surface_notes.count > 0 && !surfaces_describe_hits(query))) {
        return FAIL_MEMORY(&query->error);
    }
    query->answer.hits = query->hits.items;
    query->answer.count = query->hits.count;
    query->answer.legs = query->ray_legs.items;
    query->answer.leg_count = query->ray_legs.count;
    query->answer.echoes = query->echoes.items;
    query->answer.echo_count = query->echoes.count;
    query->answer.plugin_faults = plugin_faults;
    *out = &query->answer;
    return PCZ_OK;
}
