/* Values, handles and services that the whole API uses. <pcz/pcz.h> has the conventions. */
#ifndef PCZ_BASE_H
#define PCZ_BASE_H

#include <pcz/common.h>

PCZ_BEGIN_DECLS

#if defined(_WIN32) && !defined(PCZ_BUILDING)
#define PCZ_API
#else
#define PCZ_API PCZ_EXPORT
#endif

#define PCZ_VERSION_MAJOR 1
#define PCZ_VERSION_MINOR 1
#define PCZ_VERSION_PATCH 0

#define PCZ_MAX_COORDINATE 1e15 /* in magnitude, for any position or length */
/* A bound, a range or a query's size that is at least this large, as FLT_MAX is, is infinite. */
#define PCZ_ENDLESS 1e30
#define PCZ_MAX_NAME 1023u    /* bytes */
#define PCZ_MAX_WARPS 64u     /* that one move, ray, overlap or light goes through in all */
#define PCZ_MAX_WARP_DEPTH 8u /* that an overlap or a light goes through one after another */
#define PCZ_NO_PARENT UINT32_MAX

typedef struct pcz_vec3 {
    double x, y, z;
} pcz_vec3;

/* Need not be unit length. */
typedef struct pcz_quat {
    double x, y, z, w;
} pcz_quat;

typedef struct pcz_box {
    pcz_vec3 min, max;
} pcz_box;

/* Inside, or in front, is dot(normal, p) + offset >= 0. The normal need not be unit length. */
typedef struct pcz_plane {
    pcz_vec3 normal;
    double offset;
} pcz_plane;

/* An affine map: p becomes x * p.x + y * p.y + z * p.z + origin. */
typedef struct pcz_transform {
    pcz_vec3 x, y, z, origin;
} pcz_transform;

/* Handles. Zero is null; two are the same if their bits are. */
typedef struct pcz_zone {
    uint64_t bits;
} pcz_zone;

typedef struct pcz_node {
    uint64_t bits;
} pcz_node;

typedef struct pcz_portal {
    uint64_t bits;
} pcz_portal;

typedef struct pcz_light {
    uint64_t bits;
} pcz_light;

/* A small number that no other living handle of that kind and world has, to index arrays with. It
 * is used again once the handle is stale. */
#define PCZ_SLOT(handle) ((uint32_t)(handle).bits)

/* A node in an answer, with the id that the caller gave it. */
typedef struct pcz_object {
    pcz_node node;
    uint64_t id;
} pcz_object;

typedef struct pcz_registry pcz_registry;
typedef struct pcz_world pcz_world;

/* What a portal can block, each apart from the others. */
typedef uint32_t pcz_channels;
enum {
    PCZ_CHANNEL_SIGHT = 1 << 0,
    PCZ_CHANNEL_LIGHT = 1 << 1,
    PCZ_CHANNEL_MOVEMENT = 1 << 2,
    PCZ_CHANNEL_QUERIES = 1 << 3,
    PCZ_CHANNEL_SOUND = 1 << 4
};

/* The order of an answer. Sorting is by distance to the centre of each object's bounds (for an
 * orthographic view, along its direction); ties go to the node that has the lower slot. */
typedef uint32_t pcz_order;
enum {
    PCZ_ORDER_ANY = 0, /* the fastest; still the same for the same calls and zone types */
    PCZ_ORDER_FRONT_TO_BACK = 1,
    PCZ_ORDER_BACK_TO_FRONT = 2,
    /* Nearly front to back, which is enough for a depth buffer: zone by zone as they are reached,
     * and with no sort in a zone whose type has <pcz/ext/order.h>. */
    PCZ_ORDER_NEAR_FIRST = 3
};

/* All zero means the C library's, with huge pages asked for under large blocks on Linux. It must be
 * safe on every thread that calls pcz. */
typedef struct pcz_allocator {
    /* Null on failure. `size` is above zero; `align` is a power of two up to 64. */
    void *(*allocate)(void *user, size_t size, size_t align);
    /* Gets the size and alignment that the block was made with, and never a null block. */
    void (*release)(void *user, void *block, size_t size, size_t align);
    void *user;
} pcz_allocator;

/* All zero means silence. It must be safe on every thread that calls pcz, and not call back in. */
typedef struct pcz_log {
    void (*write)(void *user, pcz_log_level level, const char *text);
    void *user;
} pcz_log;

/* Why a call failed, for calls that have no object to keep the message in. May always be null. */
typedef struct pcz_error {
    char message[1024];
} pcz_error;

/* The version of the library in use, such as "1.2.0". */
PCZ_API const char *pcz_version(void);

/* A few words for a status, such as "out of memory". Never null. */
PCZ_API const char *pcz_status_text(pcz_status status);

PCZ_END_DECLS

#endif
