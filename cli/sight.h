/* Culling and saying what was seen, for the commands that have a camera. */
#ifndef PCZ_CLI_SIGHT_H
#define PCZ_CLI_SIGHT_H

#include "base/array.h"
#include "cli/census.h"
#include "cli/report.h"

extern const option occlusion_options[];

typedef struct sight {
    const session *open;
    pcz_view *view;
    census whole;
    pcz_detail detail;
    const pcz_visible *visible; /* these three are from the last sight_cull */
    const pcz_chunks *chunks;
    ARRAY(pcz_node) warp_objects; /* echoes, and those of all child views, each once */
} sight;

/* These return an exit status, having said what is wrong. */
int sight_run(const session *open, int (*work)(sight *));
int sight_cull(sight *seen, const pcz_view_desc *desc);

/* JSON always names the objects and lights; text does so if asked. */
void sight_print(const sight *seen, bool with_names);

/* What mirrors and teleporters show, and the limits that left some of them out. */
void sight_put_warps(const sight *seen, report *out);
void sight_print_warp_limits(const sight *seen);

#endif
