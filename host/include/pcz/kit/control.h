/* Controllers drive nodes, lights, doors and fog from outside the world, which knows nothing of
 * them. Link libpcz-kit. The conventions of <pcz/pcz.h> apply.
 */
#ifndef PCZ_KIT_CONTROL_H
#define PCZ_KIT_CONTROL_H

#include <pcz/pcz.h>

PCZ_BEGIN_DECLS

/* Which things in a replicated subtree are copies of which. */
typedef struct pcz_copies pcz_copies;

/* Each changes a handle to its copy, and returns whether it has one. */
PCZ_API bool pcz_copies_node(const pcz_copies *copies, pcz_node *node);
PCZ_API bool pcz_copies_light(const pcz_copies *copies, pcz_light *light);
PCZ_API bool pcz_copies_portal(const pcz_copies *copies, pcz_portal *portal);
PCZ_API bool pcz_copies_zone(const pcz_copies *copies, pcz_zone *zone);

/* The whole interface. Its state is plain bytes, which are copied to a place that is aligned for
 * any plain type. */
typedef struct pcz_controller_desc {
    /* Edits the world for a time. PCZ_ERROR_HANDLE means that what it drives has gone, and ends it.
     * It may add controllers; to remove, run or replicate any gives PCZ_ERROR_BUSY. */
    pcz_status (*run)(void *state, pcz_world *world, double seconds);
    /* Points a copy of the state at the copies. False means that it drives none of the originals,
     * as does leaving this null. */
    bool (*retarget)(void *state, const pcz_copies *copies);
    const void *state;
    size_t state_size;
    uint64_t reserved[4];
} pcz_controller_desc;

typedef struct pcz_controller {
    uint64_t bits;
} pcz_controller;

/* The controllers of one world, in the order added. A call needs it and its world to itself. */
typedef struct pcz_controls pcz_controls;

PCZ_API pcz_status pcz_controls_create(pcz_world *world, pcz_controls **out);

/* Does not touch the world. Null is ignored. */
PCZ_API void pcz_controls_destroy(pcz_controls *controls);

/* Why the last call failed; valid until the next. Never null. */
PCZ_API const char *pcz_controls_error(const pcz_controls *controls);

/* Here and below, `out` may be null. */
PCZ_API pcz_status pcz_controls_add(pcz_controls *controls, const pcz_controller_desc *desc,
                                    pcz_controller *out);
PCZ_API pcz_status pcz_controls_remove(pcz_controls *controls, pcz_controller controller);
PCZ_API uint32_t pcz_controls_count(const pcz_controls *controls);

/* Runs them all, even if one fails, and returns the first failure. Update the world afterwards. */
PCZ_API pcz_status pcz_controls_run(pcz_controls *controls, double seconds);

/* Gives `copy`, a subtree with the same shape as `original` such as pcz_level_replicate makes,
 * controllers of its own, whose clocks are `delay` seconds behind. */
PCZ_API pcz_status pcz_controls_replicate(pcz_controls *controls, pcz_node original, pcz_node copy,
                                          double delay);

/* Keyframes, as glTF defines them. */

typedef uint32_t pcz_keyed;
enum {
    PCZ_KEYED_POSITION = 0, /* of a node: three numbers to a value */
    PCZ_KEYED_ROTATION = 1, /* four */
    PCZ_KEYED_SCALE = 2,    /* three; zero is taken as very small */
    PCZ_KEYED_COLOR = 3,    /* of a light: three */
    PCZ_KEYED_STRENGTH = 4, /* one */
    PCZ_KEYED_OPENNESS = 5, /* of a portal: one */
    PCZ_KEYED_FOG = 6,      /* of a zone: its colour and its density, four */
    PCZ_KEYED_AMBIENT = 7   /* three */
};

typedef uint32_t pcz_interpolation;
enum { PCZ_INTERPOLATE_LINEAR = 0, PCZ_INTERPOLATE_STEP = 1, PCZ_INTERPOLATE_CUBIC = 2 };

typedef struct pcz_keys {
    pcz_keyed property;
    pcz_interpolation interpolation;
    uint32_t count;      /* above zero */
    const float *times;  /* rising */
    const float *values; /* cubic keys each have a tangent in, a value and a tangent out */
    uint64_t reserved[2];
} pcz_keys;

/* Only the handle that the property needs is read. */
typedef struct pcz_key_target {
    pcz_node node;
    pcz_light light;
    pcz_portal portal;
    pcz_zone zone;
} pcz_key_target;

/* The value at a time, which is clamped to the keys'. The rest of `out` is zero. */
PCZ_API pcz_status pcz_keys_sample(const pcz_keys *keys, double seconds, double out[4]);

/* Sets it in a world, brought within the property's range. */
PCZ_API pcz_status pcz_keys_apply(const pcz_keys *keys, double seconds, pcz_world *world,
                                  const pcz_key_target *target);

typedef struct pcz_keyframes_desc {
    pcz_keys keys;
    pcz_key_target target;
    double start;  /* when its time is zero */
    double period; /* above zero, it repeats this often */
    uint64_t reserved[4];
} pcz_keyframes_desc;

PCZ_API pcz_status pcz_controls_add_keyframes(pcz_controls *controls,
                                              const pcz_keyframes_desc *desc, pcz_controller *out);

/* Two-bone inverse kinematics: it turns a shoulder and an elbow so that the hand is at the target,
 * or points at one that is out of reach. It sees the edits of the controllers before it. */
typedef struct pcz_reach_desc {
    pcz_node end; /* the hand; its parent and theirs are turned, and must be scaled evenly */
    pcz_node target;
    pcz_node pole; /* that the elbow bends towards; null keeps the way that it is bent */
    uint64_t reserved[4];
} pcz_reach_desc;

PCZ_API pcz_status pcz_controls_add_reach(pcz_controls *controls, const pcz_reach_desc *desc,
                                          pcz_controller *out);

PCZ_END_DECLS

#endif
