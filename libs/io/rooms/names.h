/* What the name of a node says. */
#ifndef PCZ_IO_ROOMS_NAMES_H
#define PCZ_IO_ROOMS_NAMES_H

#include "io/support/text.h"

typedef enum role { ROLE_PLAIN, ROLE_ROOM, ROLE_GROUP, ROLE_PORTAL, ROLE_BOUND } role;

typedef struct node_name {
    role role;
    bool by_prefix; /* the older spelling, which an ordinary name can have by chance */
    span stem;      /* "hall*2" in "hall*2-room.001" */
    span copy_mark; /* ".001" there; "#2" too */
} node_name;

node_name node_name_parse(const char *name);

/* What a plain name would be if its last word, or the sign before that, were mended. */
node_name node_name_nearly(node_name plain);

/* Up to the first asterisk, and without spaces round it. */
span stem_without_note(span stem);

#endif
