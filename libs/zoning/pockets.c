/* A sealed space is safe in any zone, so one that is no room is given to a zone beside it. */
#include "zoning/finder.h"

#define ROOM_VOLUME 5.0
#define ROOM_CLEARANCE 0.6

typedef struct pocket {
    double volume;
    bool is_roomy, has_portal;
    uint32_t host; /* one more than the label that it takes, or zero if that is not yet known */
} pocket;

static bool stays(const finder *f, const pocket *all, uint32_t label) {
    return label < f->kept.count || all[label].has_portal ||
           (all[label].is_roomy && all[label].volume > ROOM_VOLUME);
}

pcz_status pockets_absorb(finder *f) {
    pocket *all = FINDER_NEW(f, pocket, f->label_count);
    NEED(f, all);
    for (const opening *way = f->openings.items; way < f->openings.items + f->openings.count;
         way++) {
        if (opening_is_border(f, way)) {
            all[opening_label(f, way, 0)].has_portal = true;
            all[opening_label(f, way, 1)].has_portal = true;
        }
    }
    for (const cell *each = f->cells; each < f->cells + f->cell_count; each++) {
        if (each->label != SOLID && !each->is_void) {
            all[each->label].volume += each->volume;
            all[each->label].is_roomy |= each->clearance > ROOM_CLEARANCE;
        }
    }
    /* Cells are numbered along the tree, so the one before is near, and often its sibling. */
    uint32_t last = OUTDOORS;
    for (cell *each = f->cells; each < f->cells + f->cell_count; each++) {
        if (each->label == SOLID || label_is_kept(f, each->label)) {
            continue;
        }
        if (stays(f, all, each->label)) {
            last = each->label;
        } else {
            pocket *own = &all[each->label];
            own->host = own->host ? own->host : last + 1;
            each->label = own->host - 1;
        }
    }
    return labels_compact(f);
}
