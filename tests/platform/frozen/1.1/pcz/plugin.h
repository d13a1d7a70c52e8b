/* The plugin ABI. These comments are its specification.
 *
 * A zone type is a spatial index over boxes. The host owns nodes, portals, crossing, visibility
 * and drawing; it tells the index what changed and asks it which boxes lie in a region. The host
 * can rebuild an index at any time, so a zone type changes speed and never answers.
 *
 * A plugin is trusted native code. It exports one symbol, pcz_plugin_entry, and does not link the
 * host. It keeps no mutable global state, never prints, exits or lets an exception escape, and
 * leaves no thread running once its last index is destroyed.
 *
 * Ownership   Arguments are borrowed for the call unless a comment says otherwise. Whoever
 *             allocates frees. The plugin's tables and strings stay valid while it is loaded.
 * Threads     [any]        Any thread, at the same time as any other call.
 *             [exclusive]  Any thread, while no other call runs on that index.
 *             [shared]     Many threads at once on one index, never during an [exclusive] call.
 *                          Such a call writes nothing to the index and allocates nothing.
 * Growth      A struct that starts with struct_size may gain fields at its end in a later minor
 *             version; zero in such a field means "absent". The others are frozen.
 */
#ifndef PCZ_PLUGIN_H
#define PCZ_PLUGIN_H

#include <pcz/common.h>

PCZ_BEGIN_DECLS

#define PCZ_ABI_MAJOR 1u /* must match between host and plugin */
#define PCZ_ABI_MINOR 0u /* may differ in either direction */
#define PCZ_ABI (PCZ_ABI_MAJOR << 16 | PCZ_ABI_MINOR)

/* No coordinate is NaN or larger than this in magnitude. A region uses it to mean "no bound". */
#define PCZ_INDEX_HUGE 1e30f
#define PCZ_REGION_MAX_PLANES 80u
#define PCZ_SINK_MIN_CAPACITY 64u

/* Coordinates are local to the zone. min <= max on every axis; a box may be flat, or a point. */
typedef struct pcz_index_box {
    float min[3], max[3];
} pcz_index_box;

/* The host picks slots: small, dense numbers, good for indexing an array, reused after removal. */
typedef struct pcz_item {
    uint32_t slot;
    uint32_t mask; /* never zero */
    pcz_index_box box;
} pcz_item;

/* What changed in a zone. An update usually sends one batch, but may send several. A slot appears
 * at most once in each, and a list whose count is zero may be null. */
typedef struct pcz_changes {
    uint32_t struct_size;
    uint32_t slot_limit; /* above every slot so far; never shrinks */
    uint32_t removed_count, moved_count, added_count;
    const uint32_t *removed; /* slots that the index holds */
    const pcz_item *moved;   /* slots that it holds, with a new box or mask */
    const pcz_item *added;   /* slots that it does not hold */
} pcz_changes;

/* A convex part of space: what lies within `bounds`, inside every plane, and in the sphere. */
typedef struct pcz_region {
    uint32_t struct_size;
    uint32_t mask; /* an item matches if it shares a bit */
    pcz_index_box bounds;
    uint32_t plane_count;
    const float (*planes)[4]; /* a, b, c, d with a unit normal; inside is ax + by + cz + d >= 0 */
    /* The sphere, if radius is above zero. */
    float center[3], radius;
    float margin; /* see the sink's deep_count; zero if there are planes */
} pcz_region;

/* The points origin + t * direction, for t from 0 to the sink's max_distance. */
typedef struct pcz_index_ray {
    uint32_t struct_size;
    uint32_t mask;
    float origin[3];
    float direction[3]; /* unit length; components may be zero */
    float margin;       /* how much larger every box counts, on each side, to allow for rounding */
    /* A hint: the host wants only near hits. Search near to far, and flush after each find. */
    uint32_t eager;
} pcz_index_ray;

/* Where answers go. Write at slots[count] and raise count; slots past count are scratch. What is
 * left when the call returns is taken without a flush. */
typedef struct pcz_sink {
    uint32_t struct_size;
    uint32_t count;
    uint32_t capacity;  /* at least PCZ_SINK_MIN_CAPACITY */
    float max_distance; /* for rays; a flush may lower it */
    uint32_t *slots;    /* the same array for the whole call */
    /* Hands the slots to the host and sets count to zero. If it returns false the host has heard
     * enough: write and flush no more, and return PCZ_OK. */
    bool (*flush)(struct pcz_sink *sink);
    /* Optional, and read only from an exact type. `cull` may add one for each item that it reports
     * and that would still meet the region if the bounds and the radius shrank by its margin. If
     * that is all of them, the host need not test them again in doubles. */
    uint32_t deep_count;
} pcz_sink;

typedef struct pcz_index pcz_index; /* the plugin defines it; one for each zone */
typedef struct pcz_zone_type pcz_zone_type;

/* The host's services: all [any], and valid until the index that was given them is destroyed. */
typedef struct pcz_host {
    uint32_t struct_size;
    uint32_t abi;
    /* Uninitialised memory, or null. `size` is above zero; `align` is a power of two up to 64. */
    void *(*allocate)(const struct pcz_host *host, size_t size, size_t align);
    /* Takes the size and alignment that the block was made with. A null block is ignored. */
    void (*release)(const struct pcz_host *host, void *block, size_t size, size_t align);
    /* A PCZ_LOG_ERROR line during a failing `create` becomes the error that the caller sees. */
    void (*write_log)(const struct pcz_host *host, pcz_log_level level, const char *text);
    /* A zone type of a plugin that this one needs, directly or through its needs, else null. The
     * table has this host's size. Pass the same `host` to its `create`. */
    const pcz_zone_type *(*find_type)(const struct pcz_host *host, const char *name);
    /* A table of further services, or null if this host has none by that id. */
    const void *(*extension)(const struct pcz_host *host, const char *id);
} pcz_host;

typedef struct pcz_index_desc {
    uint32_t struct_size;
    uint32_t option_count;
    /* Only declared options, each once and of its declared kind. They, and what they point to,
     * stay valid until the index is destroyed. */
    const pcz_option *options;
} pcz_index_desc;

enum {
    /* `cull` reports no item that pcz_region_meets rejects, so the host skips its own test. */
    PCZ_TYPE_EXACT = 1 << 0,
    /* A move costs no more alone than in a batch, so the host may send each as it comes. */
    PCZ_TYPE_CHEAP_MOVES = 1 << 1
};

struct pcz_zone_type {
    uint32_t struct_size;
    uint32_t flags;
    const char *name; /* unique among the loaded plugins */
    void *user;       /* the plugin's own, for bindings and static registration */

    /* [any] Makes an empty index. On failure it has released all that it allocated. */
    pcz_status (*create)(const pcz_zone_type *type, const pcz_host *host,
                         const pcz_index_desc *desc, pcz_index **out);
    /* [exclusive] Releases everything, whatever state a failed `apply` left. */
    void (*destroy)(pcz_index *index);
    /* [exclusive] Takes a batch of changes. A failure needs no rollback: the only call after it
     * is `destroy`, and the host scans its own arrays until it can build a new index. */
    pcz_status (*apply)(pcz_index *index, const pcz_changes *changes);
    /* [shared] Reports, once each, every held item that pcz_region_meets accepts. It may report
     * other held items too. The same history and region give the same order. After a failure the
     * host answers from its own arrays. */
    pcz_status (*cull)(const pcz_index *index, const pcz_region *region, pcz_sink *sink);

    /* All below is optional. */

    /* [shared] As `cull`, for the items that pcz_ray_meets accepts at the sink's final
     * max_distance. Without it the host culls a thin region round the ray. */
    pcz_status (*cast)(const pcz_index *index, const pcz_index_ray *ray, pcz_sink *sink);
    /* [any] The table for an id from <pcz/ext/...>, or null. Your own ids start with your
     * reversed domain name. */
    const void *(*extension)(const pcz_zone_type *type, const char *id);
    const pcz_option_info *options; /* the host refuses any other */
    uint32_t option_count;
    const char *summary; /* one line for people */
};

typedef struct pcz_need {
    const char *id;
    uint32_t min_version;
} pcz_need;

enum {
    /* Loaded ahead of the others in a set, as far as needs allow. */
    PCZ_PLUGIN_CORE = 1 << 0
};

typedef struct pcz_plugin {
    uint32_t struct_size;
    uint32_t abi;   /* PCZ_ABI */
    const char *id; /* letters, digits, '_', '-' and '.'; by convention the file's name */
    uint32_t version;
    uint32_t flags;
    uint32_t need_count, type_count;
    const pcz_need *needs; /* plugins that must be loaded first */
    const pcz_zone_type *const *types;
} pcz_plugin;

/* [any] Has no side effects. Returns null to decline a host whose ABI it cannot serve. */
typedef const pcz_plugin *(*pcz_plugin_entry_fn)(uint32_t host_abi);

/* To link a plugin into a program, define this to a name of your own as you compile it, and pass
 * that function to pcz_registry_add. */
#ifndef PCZ_PLUGIN_ENTRY
#define PCZ_PLUGIN_ENTRY pcz_plugin_entry
#endif
PCZ_EXPORT const pcz_plugin *PCZ_PLUGIN_ENTRY(uint32_t host_abi);

/* Makes room for `count` more slots, at most PCZ_SINK_MIN_CAPACITY. False means stop. */
static inline bool pcz_sink_reserve(pcz_sink *sink, uint32_t count) {
    return sink->capacity - sink->count >= count || sink->flush(sink);
}

/* Reports one slot. False means stop. */
static inline bool pcz_sink_push(pcz_sink *sink, uint32_t slot) {
    if (!pcz_sink_reserve(sink, 1)) {
        return false;
    }
    sink->slots[sink->count++] = slot;
    return true;
}

/* The test that defines `cull`. Evaluated in this order, with no fused multiply-add
 * (-ffp-contract=off), it never rejects a box that encloses an accepted one, so a tree can prune
 * with it and still agree to the bit. The host has already allowed for rounding. */
static inline bool pcz_region_meets(const pcz_region *region, const pcz_index_box *box,
                                    uint32_t mask) {
    float distance_squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (box->min[axis] > region->bounds.max[axis] ||
            box->max[axis] < region->bounds.min[axis]) {
            return false;
        }
        const float below = box->min[axis] - region->center[axis];
        const float above = region->center[axis] - box->max[axis];
        const float gap = below > 0 ? below : above > 0 ? above : 0;
        distance_squared += gap * gap;
    }
    const float radius_squared = region->radius * region->radius;
    if (radius_squared > 0 && distance_squared > radius_squared) {
        return false;
    }
    for (uint32_t i = 0; i < region->plane_count; i++) {
        const float *plane = region->planes[i];
        const float x = plane[0] * (plane[0] < 0 ? box->min[0] : box->max[0]);
        const float y = plane[1] * (plane[1] < 0 ? box->min[1] : box->max[1]);
        const float z = plane[2] * (plane[2] < 0 ? box->min[2] : box->max[2]);
        if ((x + y) + (z + plane[3]) < 0) {
            return false;
        }
    }
    return (mask & region->mask) != 0;
}

/* The reciprocal of a direction's component, kept finite so that no product is NaN. */
static inline float pcz_ray_reciprocal(float component) {
    return component > -1e-20f && component < 1e-20f ? 1e20f : 1 / component;
}

/* The test that defines `cast`. It prunes as safely as pcz_region_meets. */
static inline bool pcz_ray_meets(const pcz_index_ray *ray, float max_distance,
                                 const pcz_index_box *box, uint32_t mask) {
    float enter = 0;
    float leave = max_distance;
    for (int axis = 0; axis < 3; axis++) {
        const float scale = pcz_ray_reciprocal(ray->direction[axis]);
        const float at_min = (box->min[axis] - (ray->origin[axis] + ray->margin)) * scale;
        const float at_max = (box->max[axis] - (ray->origin[axis] - ray->margin)) * scale;
        const float first = scale < 0 ? at_max : at_min;
        const float last = scale < 0 ? at_min : at_max;
        enter = first > enter ? first : enter;
        leave = last < leave ? last : leave;
    }
    return enter <= leave && (mask & ray->mask) != 0;
}

PCZ_END_DECLS

#endif
