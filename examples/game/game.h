/* A small engine with things of its own. It keeps a pcz node for each, whose id is its index. */
#ifndef GAME_H
#define GAME_H

#include <pcz/pcz.h>

enum { MOST_THINGS = 16 };

typedef struct thing {
    const char *name;
    pcz_node node;
} thing;

typedef struct game {
    pcz_registry *registry;
    pcz_world *world;
    pcz_view *view;
    pcz_query *query;
    thing things[MOST_THINGS];
    uint32_t thing_count;
    pcz_node house, lift, player;
    pcz_portal front_door;
    uint32_t drawn; /* a bit for each thing */
} game;

/* Ends the program unless `status` is PCZ_OK. */
void check(const game *g, pcz_status status);

/* In the house's coordinates, its front door is at z = 0 and its lift shaft beyond z = -8. */
#define STOREY 4.0
#define LIFT_Z (-9.5)
void build_level(game *g);

#endif
