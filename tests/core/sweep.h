/* Tries a call with each of its arguments spoilt in turn. Write the call once, with good arguments,
 * and mark what each is:
 *
 *     LOUD(pcz_node_set_position(WORLD, NODE(s.node), POINT(0, 0, 1)));
 *
 * It must succeed as written. Spoilt, it must give the right status, change nothing and leak
 * nothing. Each try has a fresh scene. */
#ifndef TESTS_CORE_SWEEP_H
#define TESTS_CORE_SWEEP_H

#include "support/scenes.h"

typedef struct sweep_scene {
    hall h;                           /* C is unloaded */
    pcz_node node, child, grandchild; /* in B; the first has bounds, and the light */
    pcz_light light;
    pcz_portal half, other_half, mirror;
    pcz_zone hill;   /* terrain */
    pcz_chunk chunk; /* of it; the fixture's view has just seen it */
    pcz_error error; /* for calls that take one */
} sweep_scene;

extern sweep_scene s;

/* What a program adds to the scene. `has_spoken` tells whether any of it holds a message. */
typedef struct sweep_extras {
    void (*build)(fixture *f);
    bool (*has_spoken)(void);
    void (*release)(void);
} sweep_extras;

#define SWEEP_TEST(name, extras)                                                                   \
    static void name##_rows(fixture *f);                                                           \
    ONE_WORLD_TEST(name) {                                                                         \
        sweep_run(f, extras, name##_rows);                                                         \
    }                                                                                              \
    static void name##_rows(fixture *f)

/* A call that leaves a message when it fails, and one that has nowhere to leave it. */
#define LOUD(call) SWEEP(call, #call, true)
#define QUIET(call) SWEEP(call, #call, false)
/* A call that has no status, with the answer that it gives for bad arguments. */
#define NEUTRAL(claim) assert_true(claim)
/* One that has no answer either. */
#define IGNORED(call) (call)

/* Pointers: the object that holds the message, one that is needed, and one that may be null. */
#define SELF(pointer) (SPOIL(SWEEP_SELF, #pointer) ? NULL : (pointer))
#define NEED(...) (SPOIL(SWEEP_NEEDED, #__VA_ARGS__) ? NULL : (__VA_ARGS__))
#define MAY(...) (SPOIL(SWEEP_OPTIONAL, #__VA_ARGS__) ? NULL : (__VA_ARGS__))
#define WORLD SELF(f->world)
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be parenthesised
#define OUT(type) NEED((type[1]){0})
#define LIST(type) MAY((type[1]){0}), 1, OUT(uint32_t)
// NOLINTEND(bugprone-macro-parentheses)

/* Handles are made stale, foreign, meaningless, and where that is wrong, null. */
#define NODE(good) HANDLE(node, SWEEP_HANDLE, good)
#define ZONE(good) HANDLE(zone, SWEEP_HANDLE, good)
#define PORTAL(good) HANDLE(portal, SWEEP_HANDLE, good)
#define LIGHT(good) HANDLE(light, SWEEP_HANDLE, good)
#define NODE_OR_NULL(good) HANDLE(node, SWEEP_OPTIONAL_HANDLE, good)
#define ZONE_OR_NULL(good) HANDLE(zone, SWEEP_OPTIONAL_HANDLE, good)

/* A REAL is refused if it is NaN, infinite or huge. An ENDLESS one may be taken, unless NaN. */
#define REAL(good) sweep_real(SPOIL(SWEEP_REAL, #good), good)
#define ENDLESS(good) sweep_real(SPOIL(SWEEP_ENDLESS, #good), good)
#define POINT(x, y, z) v3(REAL(x), REAL(y), REAL(z))
#define DIRECTION(x, y, z) v3(ENDLESS(x), ENDLESS(y), ENDLESS(z))
#define ROTATION ((pcz_quat){ENDLESS(0), ENDLESS(0), ENDLESS(0), ENDLESS(1)})
#define BOX(size) ((pcz_box){POINT(-(size), -(size), -(size)), POINT(size, size, size)})
#define ENDLESS_BOX ((pcz_box){DIRECTION(-1, -1, -1), DIRECTION(1, 1, 1)})
#define PLANE(x, y, z, offset) ((pcz_plane){DIRECTION(x, y, z), ENDLESS(offset)})

/* An enumeration, flags or a count that has a limit; and a name, which is made very long. */
#define CODE(good) (SPOIL(SWEEP_CODE, #good) ? UINT32_MAX : (uint32_t)(good))
#define NAME(good) (SPOIL(SWEEP_NAME, #good) ? sweep_long_name() : (good))
#define RESERVED .reserved = {0, SPOIL(SWEEP_CODE, "reserved")}

#define ALLOCATOR                                                                                  \
    {                                                                                              \
        SPOIL(SWEEP_SELF, "allocate") ? NULL : counting_allocator_api(&f->memory).allocate,        \
            SPOIL(SWEEP_SELF, "release") ? NULL : counting_allocator_api(&f->memory).release,      \
            &f->memory                                                                             \
    }

/* The workings. */

typedef enum sweep_kind {
    SWEEP_SELF,
    SWEEP_NEEDED,
    SWEEP_OPTIONAL,
    SWEEP_HANDLE,
    SWEEP_OPTIONAL_HANDLE,
    SWEEP_REAL,
    SWEEP_ENDLESS,
    SWEEP_CODE,
    SWEEP_NAME
} sweep_kind;

#define SWEEP(call, text, loud)                                                                    \
    for (sweep_begin(text, loud); sweep_next(f);)                                                  \
    sweep_judge(f, call)
#define SPOIL(kind, text) sweep_spoil(__COUNTER__, kind, text)
#define HANDLE(type, kind, good) sweep_##type(SPOIL(kind, #good), good)

void sweep_run(fixture *f, const sweep_extras *extras, void (*rows)(fixture *f));
void sweep_begin(const char *call, bool loud);
bool sweep_next(fixture *f);
void sweep_judge(fixture *f, pcz_status status);

/* Zero, or for the argument whose turn it is, which way to spoil it. */
uint32_t sweep_spoil(int id, sweep_kind kind, const char *text);
double sweep_real(uint32_t way, double good);
pcz_node sweep_node(uint32_t way, pcz_node good);
pcz_zone sweep_zone(uint32_t way, pcz_zone good);
pcz_portal sweep_portal(uint32_t way, pcz_portal good);
pcz_light sweep_light(uint32_t way, pcz_light good);
const char *sweep_long_name(void);

#endif
