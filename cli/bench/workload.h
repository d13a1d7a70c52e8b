/* A scene, its motion and the questions to ask of it. docs/workloads.md has the file format. */
#ifndef PCZ_BENCH_WORKLOAD_H
#define PCZ_BENCH_WORKLOAD_H

#include "base/array.h"

#define CGLM_USE_ANONYMOUS_STRUCT 1 /* for .x, .y and .z, which C++ does not get unasked */
#include <cglm/struct/vec3.h>

PCZ_BEGIN_DECLS

#define WORKLOAD_NONE UINT32_MAX
#define WORKLOAD_MAX_NAME 63
#define WORKLOAD_MAX_LINE 65535
#define WORKLOAD_MAX_FRAMES 1000000

typedef struct workload_zone {
    vec3s min, max;
    uint32_t carrier; /* an object, or none */
    bool octree;
} workload_zone;

typedef struct workload_portal {
    uint32_t from, to;
    vec3s corners[4];
    uint32_t line;
} workload_portal;

typedef struct workload_object {
    vec3s center, half;
    uint32_t zone;
    uint32_t parent; /* an earlier object, or none */
    uint32_t root;   /* its furthest ancestor, or itself */
    uint32_t part;   /* its place in `parts`, or none */
} workload_object;

typedef struct workload_mover {
    uint32_t object, steps, phase;
    uint32_t first_waypoint, waypoint_count;
} workload_mover;

typedef struct workload_camera {
    char tag[WORKLOAD_MAX_NAME + 1];
    uint32_t zone;
    vec3s eye, forward, right, up;
    float fov_degrees, aspect, z_near, z_far;
} workload_camera;

typedef struct workload_query {
    uint32_t zone;
    vec3s point;
    vec3s vector; /* a ray's direction, a box's half size, or a radius three times */
} workload_query;

typedef ARRAY(workload_query) workload_queries;

typedef struct workload {
    char name[WORKLOAD_MAX_NAME + 1];
    uint32_t frames;
    ARRAY(workload_zone) zones;
    ARRAY(workload_portal) portals;
    ARRAY(workload_object) objects;
    ARRAY(workload_mover) movers;
    ARRAY(vec3s) waypoints;
    /* The objects that take part in motion, and so need a handle: the movers in their order, then
     * the members of hierarchies. */
    id_array parts;
    ARRAY(workload_camera) cameras;
    workload_queries rays, spheres, boxes;
    bool wants_pairs;
    pcz_allocator allocator;
} workload;

/* Inside is dot(normal, p) + offset >= 0. */
typedef struct workload_plane {
    vec3s normal;
    float offset;
} workload_plane;

/* A failure names the file and the line, and leaves nothing to release. */
pcz_status workload_read(const char *path, workload *out, pcz_error *error);
void workload_release(workload *load);

vec3s workload_mover_at(const workload *load, const workload_mover *mover, uint32_t frame);

/* The mover that takes an object along: itself, its root, or its zone's carrier. Null if none. */
const workload_mover *workload_mover_of(const workload *load, uint32_t object);

/* How far an object is at `frame` from where the file puts it. None is an object that stays. */
vec3s workload_shift(const workload *load, uint32_t object, uint32_t frame);
vec3s workload_object_at(const workload *load, uint32_t object, uint32_t frame);

/* The object that a portal moves with, or none. */
uint32_t workload_portal_carrier(const workload *load, const workload_portal *portal);

bool workload_zone_contains(const workload *load, uint32_t zone, vec3s point, uint32_t frame);

/* Where objects turn: the angle of one about +Y. One that does not move keeps that of frame 0. */
static inline float workload_yaw(uint32_t object, uint32_t frame) {
    return 0.37f * (float)(object % 17 + 1) + 0.02f * (float)frame;
}

#define WORKLOAD_LIGHT_RANGE 15.0f

/* The object that a light rides on, if it is one of the `moving` first, or else stands at. */
static inline uint32_t workload_light_object(const workload *load, uint32_t light, uint32_t count,
                                             uint32_t moving) {
    return light < moving ? load->movers.items[light].object
                          : (uint32_t)((uint64_t)light * load->objects.count / count);
}

/* The four sides, then far, then near. */
void workload_camera_planes(const workload_camera *camera, workload_plane out[6]);

PCZ_END_DECLS

#endif
