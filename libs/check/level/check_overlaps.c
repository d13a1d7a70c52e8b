/* Finds rooms that claim the same space, with nothing to say which should have it. */
#include "check/level/faults.h"

#include <stdlib.h>

enum { SAMPLES = 512 };

/* Of the thinner room's least width. Rooms often both enclose the wall between them. */
#define HARMLESS_DEPTH 0.02

static bool holds_with_margin(const inventory *all, const room_entry *room, pcz_vec3 point,
                              double margin) {
    const pcz_vec3 steps[] = {{margin, 0, 0}, {0, margin, 0}, {0, 0, margin}};
    for (int i = 0; i < 3; i++) {
        if (!room_contains(all, room, vec_add(point, steps[i])) ||
            !room_contains(all, room, vec_sub(point, steps[i]))) {
            return false;
        }
    }
    return true;
}

/* A room within a room is no fault: the smaller wins. */
static bool is_nested(const inventory *all, const room_entry *inner, const room_entry *outer) {
    const double margin = HARMLESS_DEPTH * box_thickness(inner->bounds);
    for (uint32_t i = 0; i < SAMPLES; i++) {
        const pcz_vec3 point = box_point(inner->bounds, spread_point(i));
        if (!room_contains(all, outer, point) && holds_with_margin(all, inner, point, margin)) {
            return false;
        }
    }
    return true;
}

static bool find_shared_point(const inventory *all, const room_entry *a, const room_entry *b,
                              pcz_vec3 *out) {
    const pcz_box shared = box_intersection(a->bounds, b->bounds);
    const double depth = HARMLESS_DEPTH * fmin(box_thickness(a->bounds), box_thickness(b->bounds));
    for (uint32_t i = 0; i < SAMPLES && box_thickness(shared) > depth; i++) {
        *out = box_point(shared, spread_point(i));
        if (holds_with_margin(all, a, *out, depth / 2) &&
            holds_with_margin(all, b, *out, depth / 2)) {
            return true;
        }
    }
    return false;
}

/* Each finding names a room that none before it has, so there are fewer findings than rooms. */
static pcz_status check_pair(const inventory *all, const room_entry *a, const room_entry *b,
                             bool *is_named, pcz_faults *faults) {
    bool *a_is_named = &is_named[a - all->rooms.items],
         *b_is_named = &is_named[b - all->rooms.items];
    pcz_vec3 point;
    if ((*a_is_named && *b_is_named) || a->desc.priority != b->desc.priority ||
        !find_shared_point(all, a, b, &point) || is_nested(all, a, b) != is_nested(all, b, a)) {
        return PCZ_OK;
    }
    const room_entry *subject = *a_is_named ? b : a, *other = *a_is_named ? a : b;
    *a_is_named = *b_is_named = true;
    const double size = box_diagonal(a->bounds);
    return faults_add(
        faults, PCZ_LOG_WARNING, "overlap", zone_words(all->world, subject->zone).text,
        "it overlaps '%s' round %s, by up to %s. Shrink one's bounds, split a concave room, or "
        "give one a higher priority",
        zone_words(all->world, other->zone).text, point_words(point, size).text,
        number_words(box_thickness(box_intersection(a->bounds, b->bounds)), size).text);
}

static int by_least_x(const void *first, const void *second) {
    const room_entry *a = *(const room_entry *const *)first,
                     *b = *(const room_entry *const *)second;
    if (a->bounds.min.x != b->bounds.min.x) {
        return a->bounds.min.x < b->bounds.min.x ? -1 : 1;
    }
    return (a > b) - (a < b);
}

static pcz_status sweep(const inventory *all, const room_entry **rooms, bool *is_named,
                        pcz_faults *faults) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < all->rooms.count; i++) {
        if (all->rooms.items[i].bounded) {
            rooms[count++] = &all->rooms.items[i];
        }
    }
    qsort(rooms, count, sizeof *rooms, by_least_x);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = i + 1; k < count && rooms[k]->bounds.min.x < rooms[i]->bounds.max.x;
             k++) {
            TRY(check_pair(all, rooms[i], rooms[k], is_named, faults));
        }
    }
    return PCZ_OK;
}

pcz_status check_overlaps(const inventory *all, pcz_faults *faults) {
    const size_t size = all->rooms.count * sizeof(const room_entry *);
    const room_entry **rooms = memory_allocate(&all->allocator, size);
    bool *is_named = memory_allocate_zeroed(&all->allocator, all->rooms.count);
    const pcz_status status =
        rooms && is_named ? sweep(all, rooms, is_named, faults) : PCZ_ERROR_MEMORY;
    memory_release(&all->allocator, is_named, all->rooms.count);
    memory_release(&all->allocator, rooms, size);
    return status;
}
