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

/* What is near one spot. */
typedef struct surroundings {
    pcz_spot spot; /* where they were searched from */
    ARRAY(range) found;
    uint32_t age; /* in updates */
    bool is_stale;
} surroundings;

typedef struct range_search {
    pcz_graph *graph;
    pcz_spot from;
    bool is_under_way;
} range_search;

/* Start it with the two graphs, and the rest zero. */
typedef struct ranges {
    pcz_graph *graph; /* for searches that cannot wait, so that they spoil none that is under way */
    range_search slow;
    ARRAY(surroundings) spots; /* those past spot_count are kept for their memory */
    uint32_t spot_count;
    uint32_t turn; /* the spot whose search is under way, or comes next */
    bool has_news; /* a search has ended since the last answer */
    bool is_fresh; /* if not, all are searched again at once */
} ranges;

/* Sets `finished` if the spots have a new and whole answer. A failure's message is in the graph. */
pcz_status ranges_update(ranges *job, const pcz_world *world, const pcz_streamer_desc *desc,
                         const pcz_stream_focus *focus, bool *finished);

void ranges_release(ranges *job);

#endif
