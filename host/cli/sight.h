/* Culling and saying what was seen, as `cull` and `render` both do. */
#ifndef PCZ_CLI_SIGHT_H
#define PCZ_CLI_SIGHT_H

#include "cli/census.h"

typedef struct sight {
    const session *open;
    pcz_view *view;
    census whole;
    const pcz_visible *visible; /* from the last sight_cull */
} sight;

/* These return an exit status. End a sight whether or not it began well. */
int sight_begin(const session *open, sight *out);
int sight_cull(sight *seen, const pcz_view_desc *desc);
void sight_end(sight *seen);

/* JSON always names the objects and lights; text does so if asked. */
void sight_print(const sight *seen, bool with_names);

#endif
