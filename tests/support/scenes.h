/* Small levels that many tests share. Y is up. None of the builders updates the world. */
#ifndef TESTS_SUPPORT_SCENES_H
#define TESTS_SUPPORT_SCENES_H

#include "shorthand.h"

#define AHEAD v3(0, 0, -1)
#define BEHIND v3(0, 0, 1)

/* A rectangle across the Z axis, from y = -1 to 1, that faces +Z. */
typedef struct doorway {
    pcz_vec3 corners[4];
} doorway;

doorway doorway_at(double z, double min_x, double max_x);
doorway doorway_reversed(doorway door);
pcz_shape doorway_shape(const doorway *door); /* points into `door` */

/* `front` is the zone on the +Z side, and holds the side that is returned. */
pcz_portal add_door(fixture *f, pcz_zone front, pcz_zone back, doorway door);

/* One that is 4 high, on a line that runs from left to right as seen from `from`. */
void add_opening(fixture *f, pcz_zone from, pcz_zone to, pcz_vec3 start, pcz_vec3 end);

/* Four rooms in a row, 10 wide and 4 high, with a door 2 by 2 in the middle of each wall:
 *
 *     z = 10   A   0   B   -10   C   -20   D   -30
 */
typedef struct hall {
    pcz_zone a, b, c, d;
    pcz_portal ab, bc, cd;
} hall;

pcz_box hall_room(uint32_t index);
hall build_hall(fixture *f);
hall build_hall_on(fixture *f, pcz_node node);                /* in that node's coordinates */
hall build_carried_hall(fixture *f, pcz_node carrier);        /* which takes the contents along */
const pcz_visible *look_down_hall(fixture *f, const hall *h); /* from (0, 0, 5), along -Z */

/* The hall's first three rooms. Windows at x = -3..-2 and 2..3 join A to B, and one at 2..3 joins
 * B to C. */
typedef struct twin {
    pcz_zone a, b, c;
    pcz_portal left, right, bc;
} twin;

twin build_twin(fixture *f, bool left_first);

/* Houses 6 wide, 4 high and 6 deep in the default zone, at z = 0 and z = -10, each on a carrier. */
typedef struct house {
    pcz_node carrier;
    pcz_zone zone;
    pcz_portal front, back; /* the outdoor sides, at +Z and -Z */
} house;

typedef struct town {
    pcz_zone outdoors;
    house first, second;
} town;

town build_town(fixture *f);

/* Rooms 1 deep and with no volumes, along -Z from z = 0; if `carried`, each has a carrier. */
typedef struct corridor {
    pcz_zone first, last;
    pcz_vec3 start, end; /* the middles of those */
} corridor;

corridor build_corridor(fixture *f, uint32_t length, bool carried);

/* A terrain zone of 3 by 3 float samples, from x = z = 0 to 2, that is 1 high in the middle. */
pcz_zone add_hill(fixture *f, pcz_zone_desc desc);
extern const pcz_option hill_options[4];

#endif
