/* Makes the same random edits to a model and to its world, and compares them after each update. */
#ifndef TESTS_ORACLE_EDITS_H
#define TESTS_ORACLE_EDITS_H

#include "stage.h"

/* How a node's home is to be found at the coming update. */
typedef enum arrival { BY_PATH, AS_NEW, BY_VOLUME, SETTLED } arrival;

typedef struct editor {
    stage *s;
    bool hierarchies;
    uint32_t moved_solid; /* a portal, or NONE */
    pcz_vec3 before[MAX_NODES];
    arrival arrivals[MAX_NODES];
    zone_set entered[MAX_NODES]; /* by the events alone */
} editor;

/* Call it straight after stage_build, on a level with no root node and no spheres. */
void editor_start(editor *e, stage *s, bool hierarchies);
void editor_step(editor *e);

/* Its two halves: edits.c makes the edits, and outcome.c works out what they should lead to. */
void make_random_edits(editor *e);
void compare_outcome(editor *e);

#endif
