/* Grows rooms from the cells that no kept zone has. The widest openings are joined first, so that
 * a room is whole before its door is judged. */
#include "base/key_map.h"
#include "zoning/finder.h"

#define NECK 1.1 /* an opening this much narrower than both its sides is a doorway */
#define NECK_SLACK 0.05
#define LEAST_CONTACT                                                                              \
    0.15                  /* of the smaller surface, or a street would creep in along thin cells   \
                           */
#define WIDE_CONTACT 0.25 /* at which two regions are one, whatever their widths */
#define LEAST_SURFACE 4.0

/* Each of its two ends is in a list of that region's. An end is twice its index, plus 0 or 1. */
typedef struct contact {
    uint32_t regions[2], next[2];
    double area; /* below zero once it has been added to another */
} contact;

typedef struct region {
    double surface, peak; /* of clearance */
    uint32_t first_end, end_count;
    bool pinned;
} region;

typedef struct grower {
    finder *f;
    block_list scratch;
    uint32_t *sets;
    region *regions; /* by the cell that is the root of each set */
    contact *contacts;
    uint32_t contact_count;
    key_map contacts_by_pair;
    ranked *order;
} grower;

static bool is_free(const cell *own) {
    return own->label == OUTDOORS && !own->outer;
}

static bool may_join_across(const finder *f, const opening *way) {
    const cell *front = &f->cells[way->cells[0]], *back = &f->cells[way->cells[1]];
    return is_free(front) && is_free(back) && front->behind == back->behind && way->doorway == NONE;
}

static void attach(grower *g, uint32_t end, uint32_t index) {
    region *owner = &g->regions[index];
    g->contacts[end / 2].regions[end % 2] = index;
    g->contacts[end / 2].next[end % 2] = owner->first_end;
    owner->first_end = end;
    owner->end_count++;
}

static void join(grower *g, contact *between) {
    const int larger =
        g->regions[between->regions[1]].end_count > g->regions[between->regions[0]].end_count;
    const uint32_t kept = between->regions[larger], gone = between->regions[!larger];
    region *whole = &g->regions[kept];
    whole->surface = greater(whole->surface + g->regions[gone].surface - 2 * between->area, 1e-12);
    whole->peak = greater(whole->peak, g->regions[gone].peak);
    whole->pinned |= g->regions[gone].pinned;
    g->sets[gone] = kept;
    for (uint32_t end = g->regions[gone].first_end, next; end != NONE; end = next) {
        contact *moved = &g->contacts[end / 2];
        next = moved->next[end % 2];
        if (moved->area < 0) {
            continue;
        }
        const uint32_t other = moved->regions[!(end % 2)];
        key_map_remove(&g->contacts_by_pair, pair_key(gone, other));
        const uint32_t twin = key_map_find(&g->contacts_by_pair, pair_key(kept, other));
        if (twin == NONE && other != kept) {
            key_map_put(&g->contacts_by_pair, pair_key(kept, other), end / 2);
            attach(g, end, kept);
            continue;
        }
        if (twin != NONE) {
            g->contacts[twin].area += moved->area;
        }
        moved->area = -1;
    }
}

static double least_surface(const grower *g, const contact *between) {
    return lesser(g->regions[between->regions[0]].surface, g->regions[between->regions[1]].surface);
}

static pcz_status make_regions(grower *g) {
    finder *f = g->f;
    uint32_t count = 0;
    for (uint32_t i = 0; i < f->openings.count; i++) {
        count += may_join_across(f, &f->openings.items[i]);
    }
    g->sets = sets_create(f, &g->scratch, f->cell_count);
    g->regions = NEW_IN(&g->scratch, f, region, f->cell_count);
    g->contacts = NEW_IN(&g->scratch, f, contact, count);
    g->order = NEW_IN(&g->scratch, f, ranked, count);
    NEED(f, g->sets && g->regions && g->contacts && g->order &&
                key_map_reserve(&f->allocator, &g->contacts_by_pair, count + 1));
    for (uint32_t i = 0; i < f->cell_count; i++) {
        g->regions[i] =
            (region){f->cells[i].surface, f->cells[i].clearance, NONE, 0, f->cells[i].pinned};
    }
    for (uint32_t i = 0; i < f->openings.count; i++) {
        const opening *way = &f->openings.items[i];
        if (!may_join_across(f, way)) {
            continue;
        }
        const uint32_t index = g->contact_count++;
        g->order[index] = (ranked){-way->clearance, i};
        g->contacts[index].area = way->area;
        key_map_put(&g->contacts_by_pair, pair_key(way->cells[0], way->cells[1]), index);
        for (uint32_t k = 0; k < 2; k++) {
            region *own = &g->regions[way->cells[k]];
            own->peak = greater(own->peak, way->clearance);
            attach(g, 2 * index + k, way->cells[k]);
        }
    }
    return PCZ_OK;
}

static pcz_status flood(grower *g) {
    const finder *f = g->f;
    ranked_sort(g->order, g->contact_count);
    for (uint32_t i = 0; i < g->contact_count; i++) {
        TRY(i % 65536 ? PCZ_OK : finder_report(f, "growing rooms", (double)i / g->contact_count));
        const opening *way = &f->openings.items[g->order[i].id];
        const uint32_t a = set_root(g->sets, way->cells[0]), b = set_root(g->sets, way->cells[1]);
        const uint32_t index = a == b ? NONE : key_map_find(&g->contacts_by_pair, pair_key(a, b));
        if (index == NONE) {
            continue;
        }
        contact *between = &g->contacts[index];
        if (f->cells[a].is_void ||
            (lesser(g->regions[a].peak, g->regions[b].peak) <= NECK * way->clearance + NECK_SLACK &&
             between->area >= LEAST_CONTACT * least_surface(g, between))) {
            join(g, between);
        }
    }
    return PCZ_OK;
}

/* The largest contacts first. Returns whether it joined any. */
static bool join_by_contact(grower *g, double small_surface) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < g->contact_count; i++) {
        if (g->contacts[i].area >= 0) {
            g->order[count++] = (ranked){-g->contacts[i].area, i};
        }
    }
    ranked_sort(g->order, count);
    bool joined = false;
    for (uint32_t i = 0; i < count; i++) {
        contact *between = &g->contacts[g->order[i].id];
        const double surface = least_surface(g, between);
        if (between->area >= 0 &&
            (between->area >= WIDE_CONTACT * surface || surface < small_surface)) {
            join(g, between);
            joined = true;
        }
    }
    return joined;
}

/* The frame is only a guide, so the region that is most open to what lies beyond it is outdoors. */
static bool pin_surroundings(grower *g) {
    finder *f = g->f;
    double *areas = NEW_IN(&g->scratch, f, double, f->cell_count);
    uint32_t best = NONE;
    for (uint32_t i = 0; areas && i < 2 * f->openings.count; i++) {
        const opening *way = &f->openings.items[i / 2];
        const cell *inner = &f->cells[way->cells[i % 2]], *outer = &f->cells[way->cells[!(i % 2)]];
        if (is_free(inner) && outer->outer && inner->behind == outer->behind) {
            const uint32_t root = set_root(g->sets, way->cells[i % 2]);
            areas[root] += way->area;
            best = best == NONE || areas[root] > areas[best] ? root : best;
        }
    }
    if (best != NONE && areas[best] > WIDE_CONTACT * g->regions[best].surface) {
        g->regions[best].pinned = true;
    }
    return areas != NULL;
}

static pcz_status grow(grower *g) {
    finder *f = g->f;
    TRY(make_regions(g));
    TRY(flood(g));
    for (int round = 0; round < 16 && join_by_contact(g, 0); round++) {
    }
    for (int round = 0; round < 16 && join_by_contact(g, LEAST_SURFACE); round++) {
    }
    NEED(f, pin_surroundings(g));
    for (uint32_t i = 0; i < f->cell_count; i++) {
        const uint32_t root = set_root(g->sets, i);
        if (is_free(&f->cells[i]) && !g->regions[root].pinned) {
            f->cells[i].label = f->kept.count + root;
        }
    }
    f->label_count = f->kept.count + f->cell_count;
    return labels_compact(f);
}

static void pin_cell(void *user, uint32_t index, piece shape) {
    (void)shape;
    ((finder *)user)->cells[index].pinned = true;
}

static bool pin_outdoor_triangles(finder *f) {
    piece_pool *pool = &f->fragment_pool;
    for (uint32_t i = 0; i < f->desc->triangle_count; i++) {
        if (triangle_has(f, i, PCZ_TRIANGLE_OUTDOORS)) {
            pcz_vec3 corners[3];
            triangle_get(f, i, corners);
            pool->points.count = 0;
            tree_scatter(f, 0, pool, piece_add(pool, corners, 3), pin_cell, f);
        }
    }
    return !pool->failed;
}

pcz_status rooms_grow(finder *f) {
    NEED(f, pin_outdoor_triangles(f));
    grower g = {.f = f};
    const pcz_status status = grow(&g);
    key_map_release(&f->allocator, &g.contacts_by_pair);
    blocks_release(&g.scratch, &f->allocator);
    return status;
}
