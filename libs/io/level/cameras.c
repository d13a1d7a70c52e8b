/* The level's cameras, and where to stand when it has none. */
#include "io/level/level.h"

enum { GRID = 7, HEADINGS = 8 };

/* glTF aims a camera by the rotations above it, and ignores their scales. Returns whether any scale
 * is uneven or negative, and so would aim it another way. */
static bool find_aim(const pcz_level *level, pcz_node node, pcz_transform *aim) {
    pcz_quat rotation = QUAT_IDENTITY;
    bool is_distorted = false;
    for (pcz_node_desc desc = {.parent = node};
         desc.parent.bits && pcz_node_get(level->world, desc.parent, &desc) == PCZ_OK;) {
        rotation = quat_multiply(desc.rotation, rotation);
        is_distorted =
            is_distorted || desc.scale.x < 0 || !vec_equal(desc.scale, vec_splat(desc.scale.x));
    }
    *aim = affine_make(vec_splat(0), quat_unit(rotation), vec_splat(1));
    return is_distorted;
}

pcz_status pcz_level_camera(const pcz_level *level, uint32_t index, pcz_camera *out) {
    if (!level || !out) {
        return PCZ_ERROR_ARGUMENT;
    }
    if (index >= level->cameras.count) {
        return PCZ_ERROR_NOT_FOUND;
    }
    *out = level->cameras.items[index];
    pcz_transform aim, frame;
    if (find_aim(level, out->node, &aim) && level_present_transform(level, out->node, &frame)) {
        /* A view takes the node's Z as it is, and makes the other axes square to that. */
        frame.z = vec_unit(frame.z);
        frame.x = vec_unit(vec_cross(frame.y, frame.z));
        frame.y = vec_cross(frame.z, frame.x);
        out->forward = affine_transposed(&frame, vec_scale(aim.z, -1));
        out->up = affine_transposed(&frame, aim.y);
    }
    return PCZ_OK;
}

static bool start_at_camera(const pcz_level *level, pcz_camera *out) {
    for (uint32_t i = 0; i < level->cameras.count; i++) {
        pcz_transform transform, aim;
        *out = level->cameras.items[i];
        if (pcz_node_world_transform(level->world, out->node, &transform) == PCZ_OK) {
            find_aim(level, out->node, &aim);
            out->eye = transform.origin;
            out->forward = vec_scale(aim.z, -1);
            out->up = aim.y;
            out->node = (pcz_node){0};
            return true;
        }
    }
    return false;
}

static bool is_finite_box(pcz_box box) {
    return !box_is_empty(&box) && isfinite(box_diagonal(box));
}

static pcz_box bounds_of_objects(const pcz_level *level) {
    pcz_box all = box_nothing();
    for (uint32_t i = 0; i < level->records.count; i++) {
        const node_entry *object = &level->records.items[i];
        pcz_box box;
        if (object->mesh && pcz_node_world_bounds(level->world, object->node, &box) == PCZ_OK &&
            is_finite_box(box)) {
            all = box_union(all, box);
        }
    }
    return all;
}

typedef struct start_room {
    const pcz_level *level;
    pcz_zone zone;
    pcz_box box;
} start_room;

static bool is_in(const start_room *room, pcz_vec3 point) {
    pcz_zone zone;
    return box_holds(&room->box, point) &&
           pcz_world_locate(room->level->world, point, &zone) == PCZ_OK &&
           zone.bits == room->zone.bits;
}

static pcz_vec3 heading(const pcz_level *level, uint32_t index) {
    const double x = cos(2 * PI * index / HEADINGS);
    const double other = sin(2 * PI * index / HEADINGS);
    return level->z_up ? (pcz_vec3){x, other, 0} : (pcz_vec3){x, 0, -other};
}

static double space_ahead(const start_room *room, pcz_vec3 eye, pcz_vec3 direction) {
    const double stride = box_diagonal(room->box) / 32;
    double distance = 0;
    while (is_in(room, vec_along(eye, direction, distance + stride))) {
        distance += stride;
    }
    return distance;
}

/* The point of a grid that is nearest the middle, looking the way that has the most room. */
static bool stand_in_room(const start_room *room, pcz_camera *out) {
    const pcz_vec3 middle = box_center(&room->box);
    const pcz_vec3 cell = vec_scale(box_half_size(&room->box), 2.0 / GRID);
    double nearest = INFINITY, longest = -1;
    for (int i = 0; i < GRID * GRID * GRID; i++) {
        const int x = i % GRID - GRID / 2, y = i / GRID % GRID - GRID / 2;
        const int z = i / (GRID * GRID) - GRID / 2;
        const pcz_vec3 offset = {cell.x * x, cell.y * y, cell.z * z};
        if (vec_length(offset) < nearest && is_in(room, vec_add(middle, offset))) {
            nearest = vec_length(offset);
            out->eye = vec_add(middle, offset);
        }
    }
    for (uint32_t i = 0; nearest < INFINITY && i < HEADINGS; i++) {
        const double distance = space_ahead(room, out->eye, heading(room->level, i));
        if (distance > longest) {
            longest = distance;
            out->forward = heading(room->level, i);
        }
    }
    return nearest < INFINITY;
}

/* Terrain is no room to stand in the middle of, so it is added to `objects` instead. */
static pcz_status find_largest_room(const pcz_level *level, pcz_box *objects, start_room *largest) {
    const uint32_t count = pcz_world_zones(level->world, NULL, 0);
    pcz_zone *zones = memory_allocate(&level->allocator, count * sizeof *zones);
    if (!zones) {
        return PCZ_ERROR_MEMORY;
    }
    pcz_world_zones(level->world, zones, count);
    for (uint32_t i = 0; i < count; i++) {
        pcz_zone_desc desc;
        pcz_box box;
        if (pcz_zone_geometry_bounds(level->world, zones[i], &box) == PCZ_OK) {
            *objects = box_union(*objects, box);
        } else if (pcz_zone_get(level->world, zones[i], &desc) == PCZ_OK && desc.volume.kind &&
                   pcz_zone_bounds(level->world, zones[i], &box) == PCZ_OK) {
            /* A level of one endless room is entered in the middle of what it holds. */
            box = is_finite_box(box) || count > 2 ? box : *objects;
            if (is_finite_box(box) && box_volume(box) > box_volume(largest->box)) {
                *largest = (start_room){level, zones[i], box};
            }
        }
    }
    memory_release(&level->allocator, zones, count * sizeof *zones);
    return PCZ_OK;
}

pcz_status pcz_level_start(const pcz_level *level, pcz_camera *out) {
    if (!level || !out) {
        return PCZ_ERROR_ARGUMENT;
    }
    if (start_at_camera(level, out)) {
        return PCZ_OK;
    }
    *out = (pcz_camera){.forward = heading(level, HEADINGS / 4), .up = pcz_level_up(level)};
    pcz_box objects = bounds_of_objects(level);
    start_room largest = {0};
    TRY(find_largest_room(level, &objects, &largest));
    if ((!largest.level || !stand_in_room(&largest, out)) && is_finite_box(objects)) {
        /* From the front, a little above and to the right, and far enough to see it all. */
        const pcz_vec3 aside = vec_add(out->up, heading(level, 0));
        out->forward = vec_unit(vec_along(out->forward, aside, -0.4));
        out->eye = vec_along(box_center(&objects), out->forward, -box_diagonal(objects));
    }
    return PCZ_OK;
}
