/* Slides the boundary between each two zones to the narrowest place nearby, by a minimum cut over
 * a band of cells on both sides of it. */
#include "zoning/borders.h"
#include "zoning/min_cut.h"

#define LEAST_INERTIA 0.05 /* square metres for each cubic metre that changes sides */
#define FACE_COST 1e-4
#define DOOR_DISCOUNT 0.7
#define LEAF_DISCOUNT 0.3 /* only a portal that is within its leaf can be shut by it */

enum { BAND = 600, MOST_LINKS = 2000 };

typedef struct slider {
    finder *f;
    double plane_cost;
    block_list scratch;
    border_array borders;
    min_cut cut;
    uint32_t labels[2];
    id_array band;
    uint32_t *places;    /* for each cell, one more than its place in the band, or zero */
    double *volumes;     /* for each label */
    double *plane_areas; /* of the present boundary, for each plane */
} slider;

static bool add_to_band(slider *s, uint32_t index) {
    const cell *own = &s->f->cells[index];
    if (s->places[index] || own->pinned || own[1].first_link - own->first_link > MOST_LINKS ||
        (own->label != s->labels[0] && own->label != s->labels[1])) {
        return true;
    }
    s->places[index] = s->band.count + 1;
    return array_push(&s->f->allocator, &s->band, index);
}

static bool widen_band(slider *s) {
    const uint32_t most = s->band.count + BAND;
    for (uint32_t i = 0; i < s->band.count && s->band.count < most; i++) {
        const uint32_t index = s->band.items[i];
        EACH_OPENING(s->f, index, way) {
            if (s->band.count < most && !add_to_band(s, opening_beyond(way, index))) {
                return false;
            }
        }
    }
    return true;
}

/* A plane's cost is shared among the boundary's openings in it, so a plane in use is cheap. */
static double cost_of(const slider *s, const opening *way) {
    const double used = s->plane_areas[way->plane];
    const double share = used > 0 ? way->area / (0.9 * used + 0.1 * way->area) : 1;
    const double discount = way->in_leaf ? LEAF_DISCOUNT : way->doorway != NONE ? DOOR_DISCOUNT : 1;
    return (way->area + s->plane_cost * share) * discount + FACE_COST;
}

static bool cut_band(slider *s, double inertia) {
    finder *f = s->f;
    if (!cut_begin(&s->cut, s->band.count)) {
        return false;
    }
    for (uint32_t i = 0; i < s->band.count; i++) {
        const uint32_t index = s->band.items[i];
        const cell *own = &f->cells[index];
        double pull = (inertia * own->volume + 1e-9) * (own->label == s->labels[0] ? 1 : -1);
        EACH_OPENING(f, index, way) {
            const uint32_t other = opening_beyond(way, index), label = f->cells[other].label;
            if (s->places[other] > i + 1) {
                cut_link(&s->cut, i, s->places[other] - 1, cost_of(s, way));
            } else if (!s->places[other]) {
                pull += cost_of(s, way) * ((label == s->labels[0]) - (label == s->labels[1]));
            }
        }
        s->cut.nodes.items[i].pull = pull;
    }
    if (!cut_solve(&s->cut)) {
        return false;
    }
    for (uint32_t i = 0; i < s->band.count; i++) {
        cell *own = &f->cells[s->band.items[i]];
        s->volumes[own->label] -= own->volume;
        own->label = s->labels[!cut_is_inside(&s->cut, i)];
        s->volumes[own->label] += own->volume;
        s->places[s->band.items[i]] = 0;
    }
    return true;
}

static bool slide(slider *s, const border *first, const border *end) {
    const finder *f = s->f;
    s->band.count = 0;
    double cost = 0;
    for (const border *each = first; each < end; each++) {
        const opening *way = &f->openings.items[each->opening];
        if (pair_key(opening_label(f, way, 0), opening_label(f, way, 1)) != first->pair) {
            continue; /* an earlier cut has moved it */
        }
        cost += way->area + (s->plane_areas[way->plane] > 0 ? 0 : s->plane_cost);
        s->plane_areas[way->plane] += way->area;
        if (!add_to_band(s, way->cells[0]) || !add_to_band(s, way->cells[1])) {
            return false;
        }
    }
    /* Swallowing the smaller zone must cost more than it saves. */
    const double least = lesser(s->volumes[s->labels[0]], s->volumes[s->labels[1]]);
    const bool enough =
        widen_band(s) && cut_band(s, greater(LEAST_INERTIA, 2 * cost / greater(least, 1e-9)));
    for (const border *each = first; each < end; each++) {
        s->plane_areas[each->face / 2] = 0;
    }
    return enough;
}

static pcz_status slide_all(slider *s) {
    finder *f = s->f;
    s->places = NEW_IN(&s->scratch, f, uint32_t, f->cell_count);
    s->volumes = NEW_IN(&s->scratch, f, double, f->label_count);
    s->plane_areas = NEW_IN(&s->scratch, f, double, f->planes.count);
    NEED(f, s->places && s->volumes && s->plane_areas && borders_list(f, &s->borders));
    for (const cell *each = f->cells; each < f->cells + f->cell_count; each++) {
        if (each->label != SOLID) {
            s->volumes[each->label] += each->volume;
        }
    }
    for (uint32_t first = 0, end, pairs = 0; first < s->borders.count; first = end) {
        TRY(pairs++ % 64 ? PCZ_OK
                         : finder_report(f, "finding doorways", (double)first / s->borders.count));
        end = borders_pair_end(&s->borders, first);
        s->labels[0] = pair_label(s->borders.items[first].pair, 0);
        s->labels[1] = pair_label(s->borders.items[first].pair, 1);
        NEED(f, label_is_kept(f, s->labels[0]) || label_is_kept(f, s->labels[1]) ||
                    slide(s, s->borders.items + first, s->borders.items + end));
    }
    return labels_compact(f);
}

pcz_status doorways_narrow(finder *f, double plane_cost) {
    slider s = {.f = f, .plane_cost = plane_cost, .cut = {.allocator = &f->allocator}};
    const pcz_status status = slide_all(&s);
    blocks_release(&s.scratch, &f->allocator);
    array_release(&f->allocator, &s.borders);
    array_release(&f->allocator, &s.band);
    cut_release(&s.cut);
    return status;
}
