/* Finds objects and lights that are filed under one room and stand in another. */
#include "check/level/faults.h"

#define NUDGE 0.01 /* of an object's size */
#define STRAY 0.25 /* of a room's least width: walls and floors may lie this far outside it */

/* Half its corners are enough, since a prop may be sunk into a floor or a wall. */
static bool stands_in(const inventory *all, const object_entry *object, const room_entry *room) {
    if (!room_contains(all, room, box_center(&object->bounds))) {
        return false;
    }
    int corners = 0;
    for (int i = 0; i < 8; i++) {
        corners += room_contains(all, room, box_corner(&object->bounds, i));
    }
    return corners >= 4;
}

static bool touches_home(const inventory *all, const object_entry *object) {
    const pcz_box reach = box_grown(object->bounds, NUDGE * box_diagonal(object->bounds));
    for (int i = 0; i < 27; i++) {
        const int x = (i + 1) % 3, y = (i / 3 + 1) % 3, z = (i / 9 + 1) % 3; /* the middle first */
        if (room_contains(all, object->home,
                          box_point(reach, (pcz_vec3){x / 2.0, y / 2.0, z / 2.0}))) {
            return true;
        }
    }
    return false;
}

static bool is_behind(const inventory *all, const object_entry *object, pcz_portal side) {
    pcz_portal_place placement;
    if (pcz_portal_world_place(all->world, side, &placement) != PCZ_OK ||
        placement.kind != PCZ_SHAPE_POLYGON) {
        return false;
    }
    const pcz_box reach = box_grown(object->bounds, NUDGE * box_diagonal(object->bounds));
    for (int i = 0; i < 8; i++) {
        if (vec_dot(placement.plane.normal, box_corner(&reach, i)) + placement.plane.offset >= 0) {
            return false;
        }
    }
    return true;
}

/* A volume that was wrapped round a room's meshes takes in a stray one too. The portals still tell:
 * the object is in a neighbour, and behind every portal to it. */
static const room_entry *neighbour_holding(const inventory *all, const object_entry *object) {
    const room_entry *found = NULL;
    for (uint32_t i = 0; i < object->home->side_count; i++) {
        const pcz_portal side = all->sides.items[object->home->first_side + i];
        pcz_portal_info info = {0};
        pcz_portal_get(all->world, side, &info);
        const room_entry *target = inventory_room(all, info.desc.target);
        if (stands_in(all, object, target)) {
            if (!is_behind(all, object, side)) {
                return NULL;
            }
            found = target;
        }
    }
    return found;
}

/* Null if it is where it should be. */
static const room_entry *true_home(const inventory *all, const object_entry *object) {
    const room_entry *home = object->home;
    const bool cut_to_fit = home->desc.volume.kind == PCZ_VOLUME_TREE &&
                            (object->flags & (PCZ_NODE_NO_VISITS | PCZ_NODE_ANCHORED));
    const bool is_shell = !room_has_volume(home) && (object->flags & PCZ_NODE_FOLLOWS_PARENT);
    if (cut_to_fit || is_shell || !(room_has_volume(home) || room_is_outdoors(all, home))) {
        return NULL;
    }
    if (touches_home(all, object)) {
        return neighbour_holding(all, object);
    }
    const room_entry *there = inventory_room_at(all, box_center(&object->bounds));
    if (there == home || !room_is_outdoors(all, there)) {
        return there != home && stands_in(all, object, there) ? there : NULL;
    }
    if (home->desc.volume.kind == PCZ_VOLUME_TREE) {
        return NULL; /* what is in no leaf is in solid rock, where no other room can see it */
    }
    const pcz_box near_home = box_grown(home->bounds, STRAY * box_thickness(home->bounds));
    return home->bounded && box_thickness(box_intersection(near_home, object->bounds)) < 0 ? there
                                                                                           : NULL;
}

static pcz_status check_home(const inventory *all, const object_entry *object, const char *effect,
                             pcz_faults *faults) {
    const room_entry *there = true_home(all, object);
    /* Beside an exact volume, an anchor says that its faces show elsewhere than its middle is. */
    if (!there ||
        (there->desc.volume.kind == PCZ_VOLUME_TREE && (object->flags & PCZ_NODE_ANCHORED))) {
        return PCZ_OK;
    }
    const words right = zone_words(all->world, there->zone);
    return faults_add(
        faults, PCZ_LOG_ERROR, "misfiled-object", node_words(all->level, object->node).text,
        "it is filed under '%s' but stands in '%s', so it will %s. File it under "
        "'%s', or move it",
        zone_words(all->world, object->home->zone).text, right.text, effect, right.text);
}

/* A sun's position means nothing, and a light on an object is checked with that object. */
static pcz_status check_light(const inventory *all, pcz_light light, pcz_faults *faults) {
    pcz_light_desc desc;
    pcz_zone home;
    object_entry holder = {0};
    TRY(pcz_light_get(all->world, light, &desc));
    TRY(pcz_node_home(all->world, desc.node, &home));
    TRY(pcz_node_world_bounds(all->world, desc.node, &holder.bounds));
    holder.node = desc.node;
    holder.home = inventory_room(all, home);
    return desc.kind == PCZ_LIGHT_SUN || box_diagonal(holder.bounds) > 0 || !holder.home
               ? PCZ_OK
               : check_home(all, &holder, "light the wrong room", faults);
}

pcz_status check_objects(const inventory *all, pcz_faults *faults) {
    for (uint32_t i = 0; i < all->objects.count; i++) {
        TRY(check_home(all, &all->objects.items[i], "vanish from some angles", faults));
    }
    const uint32_t count = pcz_world_lights(all->world, NULL, 0);
    pcz_light *lights = memory_allocate(&all->allocator, count * sizeof *lights);
    if (!lights) {
        return PCZ_ERROR_MEMORY;
    }
    pcz_world_lights(all->world, lights, count);
    pcz_status status = PCZ_OK;
    for (uint32_t i = 0; i < count && status == PCZ_OK; i++) {
        status = check_light(all, lights[i], faults);
    }
    memory_release(&all->allocator, lights, count * sizeof *lights);
    return status;
}
