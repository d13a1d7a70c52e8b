/* A node's place in the index of a zone. */
#ifndef PCZ_SCENE_RECORDS_SEAT_H
#define PCZ_SCENE_RECORDS_SEAT_H

#include "scene/pool.h"

#include <pcz/pcz.h>
#include <pcz/plugin.h>

enum {
    SEAT_TAKEN = 1 << 0,
    SEAT_INDEXED = 1 << 1, /* the zone's index holds it */
    SEAT_CHANGED = 1 << 2, /* the zone's next batch will deal with it */
    SEAT_SHARED = 1 << 3,  /* its node is indexed in other zones too */
    SEAT_HELD = SEAT_TAKEN | SEAT_INDEXED
};

/* A node's place in a zone. Its number is the slot that the plugin knows it by, and it has all that
 * an answer needs, so that a view never has to fetch the node. */
typedef struct seat {
    uint32_t node; /* or the next free seat */
    uint16_t generation, state;
    uint64_t id;
} seat;

typedef ARRAY(seat) seat_array;

typedef struct seat_change {
    uint32_t seat, next;
} seat_change;

/* A change in which a seat only moved. Its item is made at once, so the seat is never fetched. */
typedef struct slide {
    pcz_item item;
    uint32_t zone;
    union {
        uint32_t visited; /* until it is noted: see world/slides.c */
        uint32_t next;    /* from then on, in the same zone */
    };
    float slack;
} slide;

#endif
