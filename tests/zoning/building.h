/* Random buildings whose rooms are known: a grid of rooms on each storey, with doors, windows, a
 * stairwell and furniture. */
#ifndef PCZ_TESTS_ZONING_BUILDING_H
#define PCZ_TESTS_ZONING_BUILDING_H

#include "zoning/trial.h"

enum { MOST_ROOMS = 64, MOST_GAPS = 4 * MOST_ROOMS, NO_ROOM = MOST_ROOMS };

typedef struct building_desc {
    uint64_t seed;
    uint32_t columns, rows, storeys;
    bool thin_walls; /* single double-sided faces, and not slabs */
    bool roofless;
    bool one_mesh;           /* for all its walls; not with `authored_rooms` */
    double slit;             /* above zero, its windows are only this wide */
    uint32_t authored_rooms; /* the first so many have zones and portals */
    uint32_t forgotten_gap;  /* one more than the index of a gap that gets no portal */
} building_desc;

/* A door, a window or a stairwell. */
typedef struct aperture {
    uint32_t rooms[2]; /* on its low and its high side; NO_ROOM is the outdoors */
    int axis;
    pcz_box box; /* flat on that axis */
} aperture;

typedef struct building {
    trial open;
    pcz_box rooms[MOST_ROOMS];
    aperture gaps[MOST_GAPS];
    uint32_t room_count, gap_count;
    viewpoints views; /* in each room, and round the outside */
} building;

/* Its world is updated. Close `open` when done. */
void building_raise(building *out, building_desc desc, const pcz_allocator *allocator);

#endif
