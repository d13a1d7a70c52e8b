#include "cli/bench/fields.h"

#include <pcz/node.h>

#include <errno.h>
#include <string.h>

/* Appends unless the record has a fault. */
#define APPEND(in, load, array, item)                                                              \
    do {                                                                                           \
        if ((in)->status == PCZ_OK && !array_push(&(load)->allocator, &(load)->array, item)) {     \
            (in)->status = FAIL_MEMORY((in)->error);                                               \
        }                                                                                          \
    } while (0)

static void read_new_id(fields *in, const char *kind, uint32_t count) {
    const uint32_t id = fields_integer(in, "id", 0, PCZ_MAX_NODES - 1);
    fields_require(in, id == count, "%s %u is out of order: the next is %u", kind, id, count);
}

static uint32_t read_reference(fields *in, const char *kind, uint32_t count) {
    const uint32_t id = fields_integer(in, kind, 0, PCZ_MAX_NODES - 1);
    fields_require(in, id < count, "%s %u is not defined above this line", kind, id);
    return id;
}

static vec3s read_half_size(fields *in) {
    const vec3s half = fields_vector(in, "half size");
    fields_require(in, glms_vec3_min(half) >= 0, "the half size is negative");
    return half;
}

static vec3s read_direction(fields *in) {
    const vec3s direction = fields_vector(in, "direction");
    fields_require(in, glms_vec3_norm(direction) > 1e-6f, "the direction has no length");
    return direction;
}

static void read_header(fields *in, workload *load) {
    fields_require(in, strcmp(fields_word(in, "first word"), "workload") == 0,
                   "not a workload: it must begin with 'workload 1 NAME FRAMES'");
    const uint32_t version = fields_integer(in, "version", 0, UINT32_MAX);
    fields_require(in, version == 1, "the format's version is %u, and only 1 is known", version);
    fields_name(in, "name", load->name);
    load->frames = fields_integer(in, "number of frames", 0, WORKLOAD_MAX_FRAMES);
}

static void read_zone(fields *in, workload *load) {
    read_new_id(in, "zone", load->zones.count);
    const char *type = fields_word(in, "type");
    workload_zone zone = {.octree = strcmp(type, "octree") == 0, .carrier = WORKLOAD_NONE};
    fields_require(in, zone.octree || strcmp(type, "default") == 0,
                   "the type is '%.40s', not 'default' or 'octree'", type);
    zone.min = fields_vector(in, "minimum");
    zone.max = fields_vector(in, "maximum");
    fields_require(in, glms_vec3_min(glms_vec3_sub(zone.max, zone.min)) >= 0,
                   "the minimum is above the maximum");
    APPEND(in, load, zones, zone);
}

static void read_portal(fields *in, workload *load) {
    workload_portal portal = {.line = in->line};
    portal.from = read_reference(in, "zone", load->zones.count);
    portal.to = read_reference(in, "zone", load->zones.count);
    for (int i = 0; i < 4; i++) {
        portal.corners[i] = fields_vector(in, "corners");
    }
    APPEND(in, load, portals, portal);
}

static void read_object(fields *in, workload *load) {
    read_new_id(in, "object", load->objects.count);
    workload_object object = {.parent = WORKLOAD_NONE, .part = WORKLOAD_NONE};
    object.zone = read_reference(in, "zone", load->zones.count);
    object.center = fields_vector(in, "centre");
    object.half = read_half_size(in);
    fields_require(in, glms_vec3_max(object.half) > 0, "the half size is zero on every axis");
    APPEND(in, load, objects, object);
}

/* Reads the id of an object that nothing moves yet, since each may move in only one way. */
static uint32_t read_free_object(fields *in, const workload *load) {
    const uint32_t id = read_reference(in, "object", load->objects.count);
    if (in->status == PCZ_OK) {
        const workload_object *object = &load->objects.items[id];
        fields_require(in, object->part == WORKLOAD_NONE, "object %u is a mover already", id);
        fields_require(in, object->parent == WORKLOAD_NONE, "object %u has a parent already", id);
        fields_require(in, load->zones.items[object->zone].carrier == WORKLOAD_NONE,
                       "object %u is in a carried zone", id);
    }
    return id;
}

static void read_mover(fields *in, workload *load) {
    workload_mover mover = {.first_waypoint = load->waypoints.count};
    mover.object = read_free_object(in, load);
    mover.steps = fields_integer(in, "number of steps", 1, INT32_MAX);
    mover.phase = fields_integer(in, "phase", 0, INT32_MAX);
    mover.waypoint_count = fields_integer(in, "number of waypoints", 1, WORKLOAD_MAX_LINE);
    for (uint32_t i = 0; i < mover.waypoint_count && in->status == PCZ_OK; i++) {
        const vec3s waypoint = fields_vector(in, "waypoints");
        APPEND(in, load, waypoints, waypoint);
    }
    APPEND(in, load, movers, mover);
    APPEND(in, load, parts, mover.object);
    if (in->status == PCZ_OK) {
        load->objects.items[mover.object].part = load->movers.count - 1;
    }
}

static void read_attach(fields *in, workload *load) {
    const uint32_t child = read_free_object(in, load);
    const uint32_t parent = read_reference(in, "object", load->objects.count);
    if (fields_require(in, parent < child, "a parent's id must be below its child's")) {
        load->objects.items[child].parent = parent;
    }
}

static void read_carry(fields *in, workload *load) {
    const uint32_t zone = read_reference(in, "zone", load->zones.count);
    const uint32_t object = read_reference(in, "object", load->objects.count);
    if (in->status != PCZ_OK) {
        return;
    }
    fields_require(in, load->zones.items[zone].carrier == WORKLOAD_NONE,
                   "zone %u has a carrier already", zone);
    fields_require(in, load->objects.items[object].part != WORKLOAD_NONE,
                   "object %u is not a mover defined above this line", object);
    for (uint32_t i = 0; i < load->movers.count; i++) {
        const uint32_t mover = load->movers.items[i].object;
        fields_require(in, load->objects.items[mover].zone != zone,
                       "zone %u cannot be carried, since mover %u starts in it", zone, mover);
    }
    load->zones.items[zone].carrier = object;
}

static void read_camera(fields *in, workload *load) {
    workload_camera camera;
    fields_name(in, "tag", camera.tag);
    camera.zone = read_reference(in, "zone", load->zones.count);
    camera.eye = fields_vector(in, "eye");
    camera.forward = glms_vec3_normalize(read_direction(in));
    camera.right = glms_vec3_normalize(glms_vec3_cross(camera.forward, (vec3s){{0, 1, 0}}));
    camera.up = glms_vec3_cross(camera.right, camera.forward);
    camera.fov_degrees = fields_real(in, "field of view");
    camera.aspect = fields_real(in, "aspect");
    camera.z_near = fields_real(in, "near distance");
    camera.z_far = fields_real(in, "far distance");
    fields_require(in, glms_vec3_norm(camera.right) > 0.5f, "the camera looks straight up or down");
    fields_require(in, camera.fov_degrees > 0 && camera.fov_degrees < 180,
                   "the field of view must be between 0 and 180 degrees");
    fields_require(in, camera.aspect > 0, "the aspect must be above zero");
    fields_require(in, camera.z_near > 0 && camera.z_near < camera.z_far,
                   "the near distance must be above zero and below the far one");
    APPEND(in, load, cameras, camera);
}

static workload_query read_query_start(fields *in, const workload *load, const char *point) {
    workload_query query = {.zone = read_reference(in, "zone", load->zones.count)};
    query.point = fields_vector(in, point);
    return query;
}

static void read_ray(fields *in, workload *load) {
    workload_query ray = read_query_start(in, load, "origin");
    ray.vector = read_direction(in);
    APPEND(in, load, rays, ray);
}

static void read_sphere(fields *in, workload *load) {
    workload_query sphere = read_query_start(in, load, "centre");
    sphere.vector = glms_vec3_broadcast(fields_real(in, "radius"));
    fields_require(in, sphere.vector.x >= 0, "the radius is negative");
    APPEND(in, load, spheres, sphere);
}

static void read_box(fields *in, workload *load) {
    workload_query box = read_query_start(in, load, "centre");
    box.vector = read_half_size(in);
    APPEND(in, load, boxes, box);
}

static void read_pairs(fields *in, workload *load) {
    (void)in;
    load->wants_pairs = true;
}

static void read_record(fields *in, workload *load) {
    static const struct {
        const char *kind;
        void (*read)(fields *in, workload *load);
    } records[] = {
        {"object", read_object}, {"zone", read_zone},     {"portal", read_portal},
        {"mover", read_mover},   {"attach", read_attach}, {"carry", read_carry},
        {"camera", read_camera}, {"ray", read_ray},       {"sphere", read_sphere},
        {"box", read_box},       {"pairs", read_pairs},
    };
    const char *kind = fields_word(in, "kind of record");
    for (size_t i = 0; i < sizeof records / sizeof *records; i++) {
        if (strcmp(kind, records[i].kind) == 0) {
            records[i].read(in, load);
            return;
        }
    }
    fields_require(in, false, "unknown record '%.40s'", kind);
}

static void add_part(fields *in, workload *load, uint32_t id) {
    if (load->objects.items[id].part == WORKLOAD_NONE) {
        load->objects.items[id].part = load->parts.count;
        APPEND(in, load, parts, id);
    }
}

static void link_hierarchies(fields *in, workload *load) {
    for (uint32_t id = 0; id < load->objects.count; id++) {
        workload_object *object = &load->objects.items[id];
        object->root = id;
        if (object->parent != WORKLOAD_NONE) {
            object->root = load->objects.items[object->parent].root;
            add_part(in, load, object->parent);
            add_part(in, load, id);
        }
    }
}

static pcz_status read_file(fields *in, workload *load) {
    if (fields_next_line(in)) {
        read_header(in, load);
    }
    while (fields_next_line(in)) {
        read_record(in, load);
    }
    TRY(in->status);
    if (load->objects.count == 0) {
        return FAIL(in->error, PCZ_ERROR_FORMAT, "%s: the workload has no object", in->path);
    }
    link_hierarchies(in, load);
    return in->status;
}

pcz_status workload_read(const char *path, workload *out, pcz_error *error) {
    *out = (workload){.allocator = memory_allocator_or_default(NULL)};
    fields in = {.file = fopen(path, "rb"), .path = path, .error = error};
    if (!in.file) {
        return FAIL(error, PCZ_ERROR_IO, "%s: %s", path, strerror(errno));
    }
    const pcz_status status = read_file(&in, out);
    fclose(in.file);
    if (status != PCZ_OK) {
        workload_release(out);
    }
    return status;
}
