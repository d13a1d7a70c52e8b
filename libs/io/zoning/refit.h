/* The changes that fit a level to the zones that were found in it. What is new is described in a
 * document, which is built all or none; the edits to old nodes are made ready so as not to fail. */
#ifndef PCZ_IO_ZONING_REFIT_H
#define PCZ_IO_ZONING_REFIT_H

#include "io/zoning/scenery.h"

typedef struct node_edit {
    pcz_node node;
    uint32_t home; /* a zone of the answer, or NONE to leave it */
    uint32_t flags;
    pcz_box bounds; /* all zero to leave them */
    bool loses_mesh;
} node_edit;

typedef struct refit {
    pcz_level *level;
    const scenery *all;
    const pcz_zoning *found;
    document doc; /* its zones have the indices of the answer's */
    ARRAY(node_edit) edits;
    pcz_zoning_report report;
} refit;

/* Fills in the edits, and adds the chunks to the document. */
pcz_status refit_find_homes(refit *plan);

#endif
