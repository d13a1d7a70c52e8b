/* Loads zones by distance through portals, on a thread of its own. Link libpcz-kit, and see
 * <pcz/content.h>. A call on a streamer needs it and its world to itself.
 */
#ifndef PCZ_KIT_STREAM_H
#define PCZ_KIT_STREAM_H

#include <pcz/kit/graph.h>

PCZ_BEGIN_DECLS

typedef struct pcz_stream_job {
    const pcz_world *world; /* for pcz_content_create alone: other threads are editing it */
    pcz_zone zone;
    uint64_t id; /* the zone's */
} pcz_stream_job;

/* Whether a job is no longer wanted, so that its load may as well give up. */
PCZ_API bool pcz_stream_job_is_cancelled(const pcz_stream_job *job);

typedef struct pcz_streamer_desc {
    /* Runs on the worker, one job at a time, and ends with pcz_content_create. */
    pcz_status (*load)(void *user, const pcz_stream_job *job, pcz_content **out, pcz_error *error);
    void *user;
    double load_distance;
    double unload_distance; /* no less than that; zero means a quarter more */
    /* Bytes of content, loaded or on its way; zero means unlimited. The nearest zones get it. */
    uint64_t budget;
    uint32_t changes_per_update; /* the most zones to attach or unload; zero means one */
    uint64_t reserved[6];
} pcz_streamer_desc;

typedef struct pcz_streamer pcz_streamer;

/* Starts the worker. Destroy it before its world. */
PCZ_API pcz_status pcz_streamer_create(pcz_world *world, const pcz_streamer_desc *desc,
                                       pcz_streamer **out, pcz_error *error);

/* Cancels its jobs and waits for the worker. Loaded zones stay loaded. Null is ignored. */
PCZ_API void pcz_streamer_destroy(pcz_streamer *streamer);

/* Why the last call failed; valid until the next. Never null. */
PCZ_API const char *pcz_streamer_error(const pcz_streamer *streamer);

/* Puts a zone that has PCZ_ZONE_UNLOADED in its care, until the zone is destroyed. `size` is set
 * aside while it first loads; if pcz_content_size turns out to be more, the budget can be passed by
 * that much until the next update. */
PCZ_API pcz_status pcz_streamer_add(pcz_streamer *streamer, pcz_zone zone, uint64_t size);

/* A zone that failed is tried again once it has been out of range, or after this. */
PCZ_API pcz_status pcz_streamer_retry(pcz_streamer *streamer, pcz_zone zone);

typedef uint32_t pcz_stream_event_kind;
enum {
    PCZ_STREAM_LOADED = 1,
    PCZ_STREAM_UNLOADED = 2,
    PCZ_STREAM_FAILED = 3,
    PCZ_STREAM_CANCELLED = 4 /* it went out of range, was destroyed, or lost its room */
};

typedef struct pcz_stream_event {
    pcz_stream_event_kind kind;
    pcz_status status; /* of a failure */
    pcz_zone zone;
    uint64_t id;
    const char *message; /* of a failure; otherwise empty */
} pcz_stream_event;

/* The streamer owns it until its next update. */
typedef struct pcz_stream_report {
    const pcz_stream_event *events;
    uint32_t event_count;
    uint32_t loaded;  /* zones */
    uint32_t loading; /* zones with the worker, or waiting to be attached */
    uint32_t missing; /* zones within the load distance that are neither, failed ones aside */
    uint64_t bytes;   /* of the budget */
} pcz_stream_report;

typedef struct pcz_stream_focus {
    const pcz_spot *spots; /* to measure from, through shut doors too */
    uint32_t spot_count;
    const pcz_visible *visible; /* if given, its zones and its children's are wanted, however far */
    uint64_t reserved[2];
} pcz_stream_focus;

/* [updated] Call it once a frame, before pcz_world_update. It never waits for a load. Unless a spot
 * has jumped, it spreads the measuring of distances over several calls. `out` may be null. */
PCZ_API pcz_status pcz_streamer_update(pcz_streamer *streamer, const pcz_stream_focus *focus,
                                       const pcz_stream_report **out);

/* Waits until the worker has nothing to do, as a loading screen may. */
PCZ_API void pcz_streamer_wait(pcz_streamer *streamer);

PCZ_END_DECLS

#endif
