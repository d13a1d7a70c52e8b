/* Level cuts through volumes, beams and meshes, as shapes on a page. */
#ifndef PCZ_CHECK_LEVEL_SECTION_H
#define PCZ_CHECK_LEVEL_SECTION_H

#include "check/level/storeys.h"
#include "check/level/svg.h"

enum { MAX_OUTLINE = 96 };

/* How the world lies on the page. */
typedef struct sheet {
    pcz_vec3 corner;          /* the world point, at a height of zero, at the page's top left */
    pcz_vec3 right, down, up; /* unit length */
    double scale;             /* pixels to a unit */
    page_point size;
} sheet;

/* Convex. */
typedef struct page_polygon {
    page_point points[MAX_OUTLINE];
    uint32_t count;
} page_polygon;

typedef void (*outline_sink)(void *user, const page_polygon *piece);

page_point sheet_point(const sheet *page, pcz_vec3 world);

/* Gives the sink each convex piece that a room has at a height. */
void section_of_room(const inventory *all, const sheet *page, const room_entry *room, double height,
                     outline_sink sink, void *user);

/* What a beam covers, seen from above, between two heights. */
page_polygon section_of_beam(const sheet *page, const pcz_beam *beam, height_range heights);

/* A portal seen from above, which for an upright one is a line. */
page_polygon section_of_portal(const sheet *page, const pcz_portal_place *placement);

/* Writes, as path data, the line in which a triangle meets a height, if it does. */
void section_of_triangle(const sheet *page, const pcz_vec3 corners[3], double height, FILE *out);

/* Writes, as path data, the lines in which an object's triangles meet a height. */
void section_of_object(const inventory *all, const sheet *page, const object_entry *item,
                       double height, FILE *out);

#endif
