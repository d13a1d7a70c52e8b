/* Tells what kind of space each cell is: solid, behind the walls, or open, and how roomy. */
#include "zoning/finder.h"
#include "zoning/min_cut.h"

#define MOST_FACING 0.25 /* of the area that turns its back, for a sealed space to be solid */
#define ROOMY 0.6   /* the thickness from which a sealed space may be a room turned inside out */
#define CRACK 0.004 /* the thickness under which no eye fits in one */
#define POCKET 1.0  /* cubic metres */
#define MOST_CLEARANCE 16.0

typedef struct space {
    double volume, facing, averted, thickness;
    bool outer;
} space;

static bool is_solid(const finder *f, const space *sealed) {
    const bool fills_pockets = f->desc->options.flags & PCZ_ZONING_FILL_POCKETS;
    return !sealed->outer &&
           ((sealed->facing <= MOST_FACING * sealed->averted && sealed->thickness < ROOMY) ||
            sealed->thickness < CRACK || (fills_pockets && sealed->volume < POCKET));
}

static pcz_status find_solid(finder *f, block_list *scratch) {
    uint32_t *sets = sets_create(f, scratch, f->cell_count);
    space *spaces = NEW_IN(scratch, f, space, f->cell_count);
    NEED(f, sets && spaces);
    for (uint32_t i = 0; i < f->openings.count; i++) {
        const uint32_t *ends = f->openings.items[i].cells;
        sets[set_root(sets, ends[0])] = set_root(sets, ends[1]);
    }
    for (uint32_t i = 0; i < f->cell_count; i++) {
        const cell *own = &f->cells[i];
        space *whole = &spaces[set_root(sets, i)];
        whole->volume += own->volume;
        whole->facing += own->facing;
        whole->averted += own->averted;
        whole->outer |= own->outer;
        /* For a cube it is half the side, and for a slab one and a half times its depth. */
        whole->thickness = greater(whole->thickness, 3 * own->volume / (own->surface + 1e-6));
    }
    for (uint32_t i = 0; i < f->cell_count; i++) {
        f->cells[i].label = is_solid(f, &spaces[set_root(sets, i)]) ? SOLID : OUTDOORS;
    }
    return PCZ_OK;
}

/* A level that leaks has no sealed space behind its walls, so the leaks are found as the least
 * opening that parts their fronts from their backs. */
static pcz_status find_behind(finder *f, min_cut *cut) {
    NEED(f, cut_begin(cut, f->cell_count));
    for (uint32_t i = 0; i < f->cell_count; i++) {
        const cell *own = &f->cells[i];
        cut->nodes.items[i].pull = own->label == SOLID ? 0 : own->averted - own->facing;
    }
    for (uint32_t i = 0; i < f->openings.count; i++) {
        const opening *way = &f->openings.items[i];
        if (opening_label(f, way, 0) != SOLID) {
            cut_link(cut, way->cells[0], way->cells[1], way->area);
        }
    }
    NEED(f, cut_solve(cut));
    double outer_lead = 0, averted_lead = 0;
    for (uint32_t i = 0; i < f->cell_count; i++) {
        cell *own = &f->cells[i];
        own->behind = cut_is_inside(cut, i);
        outer_lead += own->outer ? own->volume * (own->behind ? 1 : -1) : 0;
        averted_lead += own->behind ? MOST_FACING * own->averted - own->facing : 0;
    }
    /* Double-sided walls may well have rooms at their backs, unless all face away from the
     * outdoors. */
    const bool backs_are_void = !f->walls_are_double_sided || (outer_lead > 0 && averted_lead > 0);
    for (uint32_t i = 0; i < f->cell_count; i++) {
        f->cells[i].is_void = f->cells[i].behind && backs_are_void;
    }
    return PCZ_OK;
}

/* `guess` is a distance to look within first. */
static float clearance_at(const finder *f, pcz_vec3 point, double guess) {
    double nearest = MOST_CLEARANCE;
    for (double reach = guess;; reach *= 2) {
        tree_search search;
        tree_search_begin(&search, &f->wall_tree,
                          box_around(point, vec_splat(lesser(reach, nearest))));
        for (uint32_t wall = 0; tree_search_next(&search, &wall);) {
            pcz_vec3 c[3];
            triangle_get(f, f->walls.items[wall], c);
            const pcz_box box = points_bounds(c, 3);
            if (box_distance2(&box, point) < nearest * nearest) {
                const pcz_vec3 normal = vec_unit(triangle_normal(c[0], c[1], c[2]));
                nearest = lesser(nearest, sqrt(polygon_point_distance2(c, 3, normal, point)));
                search.box = box_around(point, vec_splat(lesser(reach, nearest)));
            }
        }
        if (nearest <= reach) {
            return (float)nearest;
        }
    }
}

static bool is_lived_in(const cell *own) {
    return own->label != SOLID && !own->is_void && !own->outer;
}

static void measure_cells(const finder *f, void *user, slice *part) {
    (void)user;
    for (cell *own = f->cells + part->first; own < f->cells + part->end; own++) {
        if (is_lived_in(own) && own->surface > 0.5) {
            own->clearance = clearance_at(f, own->center, 0.25);
        }
    }
}

static void measure_openings(const finder *f, void *user, slice *part) {
    (void)user;
    double last = 0;
    for (opening *way = f->openings.items + part->first; way < f->openings.items + part->end;
         way++) {
        if (!is_lived_in(&f->cells[way->cells[0]]) || !is_lived_in(&f->cells[way->cells[1]])) {
            continue;
        }
        const piece *pieces = f->open_pieces.items + way->first_piece, *largest = pieces;
        for (uint32_t i = 1; i < way->piece_count; i++) {
            if (piece_area(&f->open_pool, pieces[i]) > piece_area(&f->open_pool, *largest)) {
                largest = &pieces[i];
            }
        }
        way->clearance = clearance_at(f, piece_center(&f->open_pool, *largest), last + 0.02);
        last = way->clearance;
    }
}

pcz_status spaces_classify(finder *f) {
    TRY(finder_report(f, "finding solid", 0));
    block_list scratch = {0};
    min_cut cut = {.allocator = &f->allocator};
    pcz_status status = find_solid(f, &scratch);
    blocks_release(&scratch, &f->allocator);
    status = status == PCZ_OK ? find_behind(f, &cut) : status;
    cut_release(&cut);
    TRY(status);
    f->label_count = f->kept.count;
    TRY(finder_share(
        f, &(sliced_work){"measuring cells", f->cell_count, 4096, measure_cells, NULL, NULL}));
    return f->only_leaks ? PCZ_OK
                         : finder_share(f, &(sliced_work){"measuring openings", f->openings.count,
                                                          4096, measure_openings, NULL, NULL});
}
