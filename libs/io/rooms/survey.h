/* What is learnt of a document while its rooms are worked out. Geometry is in the file's world
 * coordinates, and a room has the index of its zone. */
#ifndef PCZ_IO_ROOMS_SURVEY_H
#define PCZ_IO_ROOMS_SURVEY_H

#include "geom/static_tree.h"
#include "io/model/document.h"
#include "io/rooms/hull.h"
#include "io/rooms/names.h"
#include "io/rooms/outline.h"

typedef struct surveyed_node {
    pcz_transform transform;
    pcz_box box; /* round its bounds */
    role role;
    bool has_saved_portal;
    bool is_hidden;
    bool stray;            /* it stands in another room than its own */
    uint32_t room;         /* that it is, or is under; else NONE */
    uint32_t next_in_room; /* the next of that room's nodes that has a mesh */
} surveyed_node;

typedef struct surveyed_room {
    uint32_t node;       /* NONE for the default zone, and for a zone that was saved */
    uint32_t first_mesh; /* a node */
    double door_top;     /* the highest point of the portals that are in it or name it */
    pcz_box box;         /* empty if it has no volume */
    pcz_box ground;      /* the space round its surface; empty if it has none */
    pcz_volume volume;
    bool nested; /* in another room */
    bool has_outer_wall, has_short_bounds;
    bool is_open; /* it is only a floor */
} surveyed_room;

typedef struct room_survey {
    document *doc;
    const char *path;
    node_name *names; /* of each node; all zero for one that is settled */
    surveyed_node *nodes;
    ARRAY(surveyed_room) rooms;
    bool has_rooms;         /* by their names */
    name_map zone_names;    /* that are taken */
    name_map node_names;    /* filled when it is first needed */
    const uint32_t *movers; /* see document_find_movers */
    static_tree mesh_boxes; /* of all nodes, by where they are at rest */
    name_map targets;       /* from each way of naming a room */
    static_tree room_boxes;
} room_survey;

#define WARN(s, kind, subject, ...)                                                                \
    document_report((s)->doc, PCZ_LOG_WARNING, kind, subject, __VA_ARGS__)

static inline const char *room_name(const room_survey *s, uint32_t index) {
    const char *name = s->doc->zones.items[index].desc.name;
    return name ? name : "";
}

/* rooms.c: the room that a portal's name gives, or NONE. `named` says if it gives any name. */
pcz_status survey_find_target(room_survey *s, uint32_t node, bool *named, uint32_t *out);

/* NONE if no node has the name. */
pcz_status survey_find_node(room_survey *s, const char *name, uint32_t *out);

/* properties.c: a value of the wrong kind is reported, and leaves `out` as it is. */
pcz_status property_number(room_survey *s, uint32_t node, const char *key, double low, double high,
                           double *out);
pcz_status property_flag(room_survey *s, uint32_t node, const char *key, bool *out);
pcz_status property_text(room_survey *s, uint32_t node, const char *key, const char **out);
pcz_status property_size(room_survey *s, uint32_t node, const char *key, pcz_vec3 *out);
pcz_status property_color(room_survey *s, uint32_t node, const char *key, pcz_vec3 *out);
bool property_is_given(const room_survey *s, uint32_t node, const char *key);
bool property_is_set(const room_survey *s, uint32_t node, const char *key);           /* to true */
const char *property_peek_text(const room_survey *s, uint32_t node, const char *key); /* or null */
json_t *property_peek(const room_survey *s, uint32_t node, const char *key);          /* or null */
pcz_status properties_check_names(room_survey *s, uint32_t node);

/* misspelt.c */
pcz_status rooms_read_names(room_survey *s);

/* ground.c: gives the room of a node its heightmap and its options. `group` may be NONE. */
pcz_status room_read_ground(room_survey *s, uint32_t node, uint32_t group);

/* strays.c */
pcz_status rooms_find_strays(room_survey *s);

/* volumes.c */
pcz_status rooms_find_volumes(room_survey *s);
bool room_has_point(const room_survey *s, uint32_t index, pcz_vec3 point);

/* NONE if no room but `except`, which may be NONE, holds it. */
uint32_t room_at(const room_survey *s, pcz_vec3 point, uint32_t except);

/* footprint.c: the convex parts of a room's plan, each as the vertical planes that cut it from the
 * room's hull. A room that fills its hull has one part, with none. */
enum { MOST_FOOTPRINT_PARTS = 32, MOST_PART_PLANES = 16 };

typedef struct footprint {
    uint32_t part_count;
    uint32_t sizes[MOST_FOOTPRINT_PARTS];
    pcz_plane planes[MOST_FOOTPRINT_PARTS][MOST_PART_PLANES];
} footprint;

void room_find_footprint(const room_survey *s, uint32_t index, const hull *wrapped, footprint *out);

/* outer_walls.c */
void rooms_find_outer_walls(room_survey *s);

/* homes.c */
void rooms_find_homes(room_survey *s);

/* links.c */

typedef struct passage {
    uint32_t from, to; /* `to` is NONE if it leads nowhere */
} passage;

/* Both decide which rooms a portal joins. The first turns `shape` to face from one to the other;
 * the second says whether `from` is the inside. */
pcz_status link_opening(room_survey *s, uint32_t node, outline *shape, passage *out);
pcz_status link_solid(room_survey *s, uint32_t node, passage *out, bool *inward);

/* A mirror or a teleporter has one room, and is turned to face out of it as any portal does. */
pcz_status link_warp(room_survey *s, uint32_t node, outline *shape, passage *out);

/* portals.c */
pcz_status rooms_add_portals(room_survey *s);

#endif
