#include "check/level/storeys.h"

#include "base/message.h"

#include <pcz/level_check.h>

#include <stdlib.h>

/* The part of a room's height in which a cut meets its doors and windows. */
#define BAND_LOW 0.25
#define BAND_HIGH 0.65

bool room_shapes_plan(const inventory *all, const room_entry *room) {
    return box_thickness(room->bounds) >= 0 &&
           (all->rooms.count == 1 || !room_is_outdoors(all, room));
}

/* The harmonic mean. */
double usual_height(const inventory *all) {
    double count = 0, sum = 0;
    for (uint32_t i = 0; i < all->rooms.count; i++) {
        const height_range heights = heights_of(all, all->rooms.items[i].bounds);
        if (room_shapes_plan(all, &all->rooms.items[i]) && heights.high > heights.low) {
            sum += 1 / (heights.high - heights.low);
            count++;
        }
    }
    return count > 0 ? count / sum : 0;
}

static int by_top(const void *first, const void *second) {
    const height_range *a = first, *b = second;
    return (a->high > b->high) - (a->high < b->high);
}

static uint32_t list_bands(const inventory *all, height_range *bands) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < all->rooms.count; i++) {
        /* A room with a surface also takes in much air, and much earth. */
        const room_entry *room = &all->rooms.items[i];
        const height_range heights =
            heights_of(all, box_is_empty(&room->surface) ? room->bounds : room->surface);
        const double height = heights.high - heights.low;
        if (room_shapes_plan(all, &all->rooms.items[i])) {
            bands[count++] =
                (height_range){heights.low + BAND_LOW * height, heights.low + BAND_HIGH * height};
        }
    }
    if (count == 0) {
        bands[count++] = (height_range){0};
    }
    qsort(bands, count, sizeof *bands, by_top);
    return count;
}

/* The fewest cuts that meet every band: each takes all that start below the lowest top left. */
static uint32_t choose_cuts(const height_range *bands, uint32_t band_count, double *out,
                            uint32_t capacity) {
    uint32_t count = 0;
    height_range common = bands[0];
    for (uint32_t i = 1; i <= band_count; i++) {
        if (i < band_count && bands[i].low <= common.high) {
            common.low = fmax(common.low, bands[i].low);
            continue;
        }
        if (count < capacity) {
            out[count] = (common.low + common.high) / 2;
        }
        count++;
        common = bands[i % band_count];
    }
    return count;
}

pcz_status pcz_level_storeys(const pcz_level *level, double *out, uint32_t capacity,
                             uint32_t *count) {
    if (!level || !count || (capacity > 0 && !out)) {
        return PCZ_ERROR_ARGUMENT;
    }
    inventory all;
    pcz_status status = inventory_take(level, &all, NULL);
    const size_t size = all.rooms.count * sizeof(height_range);
    height_range *bands = status == PCZ_OK ? memory_allocate(&all.allocator, size) : NULL;
    if (bands) {
        *count = choose_cuts(bands, list_bands(&all, bands), out, capacity);
    } else if (status == PCZ_OK) {
        status = PCZ_ERROR_MEMORY;
    }
    memory_release(&all.allocator, bands, size);
    inventory_release(&all);
    return status;
}
