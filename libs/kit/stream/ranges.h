/* How far the zones are from a streamer's spots. The search is run again once it is stale, and a
 * few zones at a time, so that no one frame pays for it. */
#ifndef PCZ_KIT_STREAM_RANGES_H
#define PCZ_KIT_STREAM_RANGES_H

#include "kit/graph/graph.h"

#include <pcz/kit/stream.h>

typedef struct range {
    pcz_zone zone;
    double distance;
} range;

/* Start it with a graph, and the rest zero. */
typedef struct ranges {
    pcz_graph *graph;
    ARRAY(pcz_spot) spots; /* as they were when the search began */
    ARRAY(range) found;    /* a zone comes once for each spot that it is near */
    uint32_t spots_done;
    bool searching, is_fresh;
    uint32_t age; /* in updates */
} ranges;

/* Sets `finished` if `found` is a new and whole answer. A failure's message is in the graph. */
pcz_status ranges_update(ranges *job, const pcz_world *world, const pcz_streamer_desc *desc,
                         const pcz_stream_focus *focus, bool *finished);

void ranges_release(ranges *job);

#endif
