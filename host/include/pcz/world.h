/* A world holds zones, the portals between them, and nodes. */
#ifndef PCZ_WORLD_H
#define PCZ_WORLD_H

#include <pcz/base.h>

PCZ_BEGIN_DECLS

typedef struct pcz_world_desc {
    const char *zone_type; /* of the default zone; null means "default" */
    const pcz_option *options;
    uint32_t option_count;
    uint32_t node_capacity;  /* how many nodes to make room for at once; it grows anyway */
    pcz_allocator allocator; /* zero means the registry's */
    pcz_log log;             /* zero means the registry's */
    uint64_t reserved[6];
} pcz_world_desc;

/* Makes a world with one zone, named "default", which holds whatever is in no other and cannot be
 * destroyed. `desc` may be null. A failure's message is in pcz_registry_error. */
PCZ_API pcz_status pcz_world_create(pcz_registry *registry, const pcz_world_desc *desc,
                                    pcz_world **out);

/* Needs the registry to itself, as creation does. Null is ignored. */
PCZ_API void pcz_world_destroy(pcz_world *world);

/* Why the last edit or update failed; valid until the next. Never null. */
PCZ_API const char *pcz_world_error(const pcz_world *world);

/* What it was made with, for libraries that build on it. */
PCZ_API const pcz_registry *pcz_world_registry(const pcz_world *world);
PCZ_API pcz_allocator pcz_world_allocator(const pcz_world *world);
PCZ_API pcz_log pcz_world_log(const pcz_world *world);

/* Your job system, as a parallel loop. */
typedef struct pcz_jobs {
    /* Calls task(work, i) once for each i below `count`, on any threads and in any order, and
     * returns when all are done. No task waits for another, or calls `run`. */
    void (*run)(void *user, void (*task)(void *work, uint32_t index), void *work, uint32_t count);
    void *user;
    uint32_t width; /* the most tasks in one call: a small multiple of your threads; zero means 8 */
    uint64_t reserved[2];
} pcz_jobs;

#define PCZ_MAX_JOB_WIDTH 1024u

/* Lets large updates share out their moves, their zones' indexes and their lights. Events and
 * answers are the same as without, and in the same order. Tasks call the allocator, the log and
 * zone types, several at once. Null goes back to one thread. */
PCZ_API pcz_status pcz_world_set_jobs(pcz_world *world, const pcz_jobs *jobs);

/* From this call on, views and searches for casters that give no mask leave these bits out of it.
 * Rays and overlaps do not, so a node that has only such bits is solid but not drawn. One bit at
 * least must be left. */
PCZ_API pcz_status pcz_world_hide_bits(pcz_world *world, uint32_t bits);

typedef uint32_t pcz_event_kind;
enum {
    /* Its home changed from `from` to `to` through `portal`: one event for each portal. */
    PCZ_EVENT_CROSSED = 1,
    /* Its home changed some other way: through a wall, by a teleport, with the zone that it
     * follows, because its zone went, or through `portal` although that blocks movement. */
    PCZ_EVENT_RELOCATED = 2,
    /* It now touches `to`, as its home or as a visitor; a new node enters its first zones. */
    PCZ_EVENT_ENTERED = 3,
    /* It no longer touches `from`. Every entry is matched by a leaving, at the latest when the
     * node or the zone is destroyed; their handles are then stale. */
    PCZ_EVENT_LEFT = 4
};

typedef struct pcz_event {
    pcz_event_kind kind;
    uint32_t reserved;
    pcz_node node;
    uint64_t id;
    pcz_zone from, to;
    pcz_portal portal; /* the side in `from` */
    /* If that is a teleporter, how it moved a root in the world: turn its velocity alike. */
    const pcz_transform *warp;
} pcz_event;

/* What an update did. The world owns it until the next update. */
typedef struct pcz_update {
    const pcz_event *events; /* for each node: changes of home in order, then left, then entered */
    uint32_t event_count;
    uint32_t nodes_touched;      /* whose place was worked out again */
    uint32_t portals_touched;    /* sides */
    uint32_t lights_touched;     /* whose reach was worked out again */
    uint32_t plugin_faults;      /* indexes that failed, as the log tells; answers stay right */
    uint32_t light_paths_traced; /* a sun is traced again only where something changed */
} pcz_update;

/* Carries out all edits since the last update, at a cost that follows what changed. `out` may be
 * null. If memory runs out the rest stay pending, and views and queries fail with
 * PCZ_ERROR_UNFINISHED until an update succeeds; no event is lost. */
PCZ_API pcz_status pcz_world_update(pcz_world *world, const pcz_update **out);

/* [updated] The zone at a point, by volumes: the highest priority, then the smallest, then
 * the first made. In a doorway the portal decides, whether a volume overshoots it or stops short.
 * Anywhere else is the default zone. Eyes, rays, lamps and listeners start by this rule. */
PCZ_API pcz_status pcz_world_locate(const pcz_world *world, pcz_vec3 point, pcz_zone *out);

/* At the next update, finds by volume the zone of each node whose tracking point is within
 * `region` and that is not anchored. Call it when a new zone should take in what stands there. */
PCZ_API pcz_status pcz_world_relocate(pcz_world *world, pcz_box region);

PCZ_API pcz_zone pcz_world_default_zone(const pcz_world *world);

/* All of a kind, in the order of their slots: the order of creation, if none was destroyed. Each
 * returns the full count. Both sides of a portal are listed. */
PCZ_API uint32_t pcz_world_zones(const pcz_world *world, pcz_zone *out, uint32_t capacity);
PCZ_API uint32_t pcz_world_nodes(const pcz_world *world, pcz_node *out, uint32_t capacity);
PCZ_API uint32_t pcz_world_portals(const pcz_world *world, pcz_portal *out, uint32_t capacity);
PCZ_API uint32_t pcz_world_lights(const pcz_world *world, pcz_light *out, uint32_t capacity);

/* [updated] The sides that are mirrors or ends of teleporters. Counting them costs nothing. */
PCZ_API uint32_t pcz_world_warps(const pcz_world *world, pcz_portal *out, uint32_t capacity);

/* Checks the world's own structures and every zone's index against each other, slowly. For tests
 * and debug builds, straight after an update. PCZ_ERROR_PLUGIN blames an index; PCZ_ERROR_INTERNAL
 * is a fault in pcz; PCZ_ERROR_UNFINISHED means that edits are pending. */
PCZ_API pcz_status pcz_world_validate(const pcz_world *world, pcz_error *error);

PCZ_END_DECLS

#endif
