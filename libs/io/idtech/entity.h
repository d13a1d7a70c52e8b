/* The state of reading a .map, and the keys of the entity that is being read. */
#ifndef PCZ_IO_IDTECH_ENTITY_H
#define PCZ_IO_IDTECH_ENTITY_H

#include "geom/static_tree.h"
#include "io/idtech/idtech.h"
#include "io/idtech/tokens.h"

#define UP ((pcz_vec3){0, 0, 1})

typedef struct map_reader {
    document *doc;
    tokens in;
    const proc_extras *proc;
    bool open_doors;
    static_tree portals;
    bool *held_open;   /* for each portal: one of its doors lets light through */
    uint32_t *pending; /* room for a walk of the whole plane tree */
    json_t *keys;      /* of the entity being read, in lower case */
    uint32_t entity;
    uint32_t start_count; /* cameras that are single-player starts, which come first */
} map_reader;

/* entity_keys.c: numbers are read as the engine reads them, for as long as they parse. The rest of
 * a vector is then zero. A key that is absent leaves `out` as it is. */

const char *entity_text(const map_reader *r, const char *key); /* or null */
bool entity_flag(const map_reader *r, const char *key);
pcz_status entity_number(const map_reader *r, const char *key, double *out);
pcz_status entity_vector(const map_reader *r, const char *key, pcz_vec3 *out);

/* By the matrix that `key` has, else by "angle" if that `turns` it. */
pcz_status entity_axes(const map_reader *r, const char *key, bool turns, pcz_transform *out);

/* map.c: the zone of some area that a box reaches into, or NONE. A point is in just one. */
uint32_t map_zone_meeting(const map_reader *r, pcz_box box);
void map_find_home(const map_reader *r, doc_node *node);

/* entity_lights.c: adds the node too, and a child if the light cannot be on the node itself. */
pcz_status entity_add_light(const map_reader *r, doc_node node);

/* entity_doors.c */

/* Whether its "angle" is the way that it slides, and not the way that it faces. */
bool entity_slides_by_angle(const map_reader *r);

/* May move the node, if it starts open. */
pcz_status entity_hang_door(const map_reader *r, doc_node *door);
pcz_box map_portal_box(const void *doc, uint32_t index);

#endif
