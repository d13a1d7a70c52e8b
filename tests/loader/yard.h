/* A small world whose right answers are plain to see: a zone "yard" with a row of crates along +X,
 * crate i from x = 2i to 2i + 1 and with the id i. */
#ifndef TESTS_LOADER_YARD_H
#define TESTS_LOADER_YARD_H

#include "loader/workshop.h"

enum { CRATES = 200 };

typedef struct yard {
    pcz_world *world;
    pcz_zone zone;
    pcz_node crates[CRATES]; /* null once destroyed */
} yard;

/* The default zone is of the type "default". The world has had its first update. */
yard yard_build(workshop *w, const char *zone_name, const char *type);

/* Destroys every third crate, and returns the update's count of plugin faults. */
uint32_t yard_thin_out(yard *y);

const char *yard_type(const yard *y);

/* Holds homes, a view, a ray and a sphere to the right answers. Returns the view's count of
 * plugin faults. */
uint32_t yard_check(const yard *y);

#endif
