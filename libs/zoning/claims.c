/* Gives the kept zones their cells. Their volumes may be sloppy, so a volume only makes a claim,
 * and walls and portals decide: a space that one zone claims is all its own. Where two claim one
 * space it leaks, and they are parted at the least opening that keeps each with its claim. */
#include "base/key_map.h"
#include "zoning/finder.h"
#include "zoning/min_cut.h"

#define LEAST_CLEARANCE 0.2 /* a claim counts only where there is room for someone */
#define LEAST_SHARE                                                                                \
    0.25         /* of its chief space: a rough volume that has less of another overshoots */
#define HOLD 0.6 /* the square metres of opening that a cubic metre of claim is worth */
#define EXACT_HOLD 20.0
#define COMPILED_HOLD 200.0 /* only a sliver between a wall and its volume changes sides */
#define FAINT_HOLD 0.02     /* so that of two equal cuts, that where the volumes meet is taken */
#define LEAST_WALLED 0.25

#define UNSETTLED (NONE - 1)

enum { BAND = 2000 };

typedef struct claim {
    uint32_t label, space;
    double volume;
} claim;

typedef struct settler {
    finder *f;
    block_list scratch;
    uint32_t *spaces;   /* sets of cells that openings join */
    uint32_t *claimant; /* for each cell */
    double *hold;       /* for each cell, what it costs to take it from its claimant */
    uint32_t *owners;   /* for each space: its one claimant, NONE, or UNSETTLED for several */
    uint32_t *next;     /* for each cell, the next that its claimant has; `firsts` starts them */
    uint32_t *firsts, *places;
    key_map labels_by_zone, claims_by_key;
    ARRAY(claim) claims;
    id_array band;
    min_cut cut;
} settler;

static bool is_firm(const finder *f, const cell *own) {
    return f->is_compiled || own->outer || own->clearance >= LEAST_CLEARANCE;
}

static uint64_t claim_key(settler *s, uint32_t index) {
    return (uint64_t)s->claimant[index] << 32 | set_root(s->spaces, index);
}

static pcz_status read_claims(settler *s) {
    finder *f = s->f;
    for (uint32_t i = 0; i < f->kept.count; i++) {
        NEED(f, key_map_add(&f->allocator, &s->labels_by_zone, f->kept.items[i].zone.bits, i));
    }
    for (uint32_t i = 0; i < f->cell_count; i++) {
        TRY(i % 16384 ? PCZ_OK : finder_report(f, "reading rooms", (double)i / f->cell_count));
        cell *own = &f->cells[i];
        pcz_zone zone = {0};
        if (own->label != SOLID && !own->outer) {
            pcz_world_locate(f->desc->world, world_point(f, own->center), &zone);
        }
        const uint32_t label = key_map_find(&s->labels_by_zone, zone.bits);
        s->claimant[i] = label == NONE ? OUTDOORS : label;
        own->is_void = f->is_compiled ? s->claimant[i] == OUTDOORS : own->is_void;
    }
    for (const opening *way = f->openings.items; way < f->openings.items + f->openings.count;
         way++) {
        if (opening_label(f, way, 0) != SOLID && opening_label(f, way, 1) != SOLID) {
            s->spaces[set_root(s->spaces, way->cells[0])] = set_root(s->spaces, way->cells[1]);
        }
    }
    for (uint32_t i = 0; i < f->cell_count; i++) {
        if (f->cells[i].label == SOLID || !is_firm(f, &f->cells[i])) {
            continue;
        }
        uint32_t index = key_map_find(&s->claims_by_key, claim_key(s, i));
        if (index == NONE) {
            index = s->claims.count;
            const claim added = {s->claimant[i], set_root(s->spaces, i), 0};
            NEED(f, array_push(&f->allocator, &s->claims, added) &&
                        key_map_add(&f->allocator, &s->claims_by_key, claim_key(s, i), index));
        }
        s->claims.items[index].volume += f->cells[i].volume;
    }
    return PCZ_OK;
}

static pcz_status weigh_claims(settler *s) {
    finder *f = s->f;
    double *chief = NEW_IN(&s->scratch, f, double, f->kept.count);
    NEED(f, chief);
    for (uint32_t i = 0; i < s->claims.count; i++) {
        const claim *each = &s->claims.items[i];
        chief[each->label] = greater(chief[each->label], each->volume);
    }
    memset(s->owners, 0xff, f->cell_count * sizeof *s->owners);
    for (uint32_t i = 0; i < s->claims.count; i++) {
        claim *each = &s->claims.items[i];
        if (each->label != OUTDOORS && !f->kept.items[each->label].exact &&
            each->volume < LEAST_SHARE * chief[each->label]) {
            each->volume = 0;
        } else {
            s->owners[each->space] = s->owners[each->space] == NONE ? each->label : UNSETTLED;
        }
    }
    memset(s->firsts, 0xff, f->kept.count * sizeof *s->firsts);
    for (uint32_t i = 0; i < f->cell_count; i++) {
        cell *own = &f->cells[i];
        if (own->label == SOLID) {
            continue;
        }
        const uint32_t owner = s->owners[set_root(s->spaces, i)], label = s->claimant[i];
        const uint32_t index = key_map_find(&s->claims_by_key, claim_key(s, i));
        const double volume = index == NONE ? 0 : s->claims.items[index].volume;
        /* A closet holds out against its door as a hall does. */
        const double hold = f->is_compiled                ? COMPILED_HOLD
                            : volume == 0 || own->is_void ? 0
                            : f->kept.items[label].exact  ? EXACT_HOLD
                            : is_firm(f, own)             ? greater(HOLD, 3 / cbrt(chief[label]))
                                                          : FAINT_HOLD;
        s->hold[i] = hold * own->volume;
        own->label = owner == NONE ? UNSETTLED : owner;
        if (owner == UNSETTLED && volume > 0) {
            s->next[i] = s->firsts[label];
            s->firsts[label] = i;
        }
    }
    return PCZ_OK;
}

static bool add_to_band(settler *s, uint32_t index) {
    const cell *own = &s->f->cells[index];
    if (s->places[index] || own->label != UNSETTLED || own->outer) {
        return true;
    }
    s->places[index] = s->band.count + 1;
    return array_push(&s->f->allocator, &s->band, index);
}

static bool list_band(settler *s, uint32_t label) {
    bool enough = true;
    s->band.count = 0;
    for (uint32_t i = s->firsts[label]; enough && i != NONE; i = s->next[i]) {
        enough = add_to_band(s, i);
    }
    const uint32_t most = s->band.count + BAND;
    for (uint32_t i = 0; enough && i < s->band.count && s->band.count < most; i++) {
        const uint32_t index = s->band.items[i];
        EACH_OPENING(s->f, index, way) {
            enough = enough && add_to_band(s, opening_beyond(way, index));
        }
    }
    return enough;
}

static bool cut_out(settler *s, uint32_t label) {
    finder *f = s->f;
    if (!list_band(s, label) || !cut_begin(&s->cut, s->band.count)) {
        return false;
    }
    for (uint32_t i = 0; i < s->band.count; i++) {
        const uint32_t index = s->band.items[i];
        double pull = s->claimant[index] == label ? s->hold[index] : -s->hold[index];
        EACH_OPENING(f, index, way) {
            const uint32_t other = opening_beyond(way, index);
            if (s->places[other] > i + 1) {
                cut_link(&s->cut, i, s->places[other] - 1, way->area);
            } else if (!s->places[other] && f->cells[other].label != SOLID) {
                pull -= way->area;
            }
        }
        s->cut.nodes.items[i].pull = pull;
    }
    if (!cut_solve(&s->cut)) {
        return false;
    }
    for (uint32_t i = 0; i < s->band.count; i++) {
        f->cells[s->band.items[i]].label = cut_is_inside(&s->cut, i) ? label : UNSETTLED;
        s->places[s->band.items[i]] = 0;
    }
    return true;
}

/* What no cut took is outdoors, unless it is a mere doorway or cranny: that goes to the zone that
 * it is most open to. */
static bool settle_rest_from(settler *s, uint32_t start) {
    finder *f = s->f;
    s->band.count = 0;
    f->cells[start].label = OUTDOORS;
    bool enough = array_push(&f->allocator, &s->band, start), is_outdoors = f->is_compiled;
    uint32_t host = OUTDOORS;
    double widest = 0;
    for (uint32_t i = 0; enough && i < s->band.count; i++) {
        const uint32_t index = s->band.items[i];
        is_outdoors |= s->claimant[index] == OUTDOORS &&
                       (f->cells[index].outer || f->cells[index].clearance > 3 * LEAST_CLEARANCE);
        EACH_OPENING(f, index, way) {
            cell *other = &f->cells[opening_beyond(way, index)];
            if (other->label == UNSETTLED) {
                other->label = OUTDOORS;
                enough =
                    enough && array_push(&f->allocator, &s->band, (uint32_t)(other - f->cells));
            } else if (label_is_kept(f, other->label) && way->area > widest) {
                widest = way->area;
                host = other->label;
            }
        }
    }
    host = is_outdoors ? OUTDOORS : widest > 0 ? host : s->claimant[start];
    for (uint32_t i = 0; i < s->band.count; i++) {
        f->cells[s->band.items[i]].label = host;
    }
    return enough;
}

/* A zone that is only a floor, or whose walls move, has no openings to speak of. */
static pcz_status ignore_unwalled(settler *s) {
    finder *f = s->f;
    double *walled = NEW_IN(&s->scratch, f, double, f->kept.count);
    NEED(f, walled);
    for (const cell *each = f->cells; each < f->cells + f->cell_count; each++) {
        if (each->label != SOLID) {
            walled[each->label] += each->upright;
        }
    }
    const opening *end = f->openings.items + f->openings.count;
    for (const opening *way = f->openings.items; way < end; way++) {
        const bool is_undrawn_wall = f->is_compiled && (opening_label(f, way, 0) == OUTDOORS ||
                                                        opening_label(f, way, 1) == OUTDOORS);
        for (int i = 0; i < 2 && opening_is_border(f, way) && !is_undrawn_wall; i++) {
            walled[opening_label(f, way, i)] -= LEAST_WALLED * way->area;
        }
    }
    for (uint32_t i = OUTDOORS + 1; i < f->kept.count; i++) {
        f->kept.items[i].ignored = walled[i] <= 0;
    }
    for (const opening *way = f->openings.items; way < end; way++) {
        for (int i = 0; i < 2 && opening_is_border(f, way); i++) {
            f->cells[way->cells[!i]].pinned |= f->kept.items[opening_label(f, way, i)].ignored;
        }
    }
    return PCZ_OK;
}

static pcz_status settle(settler *s) {
    finder *f = s->f;
    s->spaces = sets_create(f, &s->scratch, f->cell_count);
    s->claimant = NEW_IN(&s->scratch, f, uint32_t, f->cell_count);
    s->hold = NEW_IN(&s->scratch, f, double, f->cell_count);
    s->owners = NEW_IN(&s->scratch, f, uint32_t, f->cell_count);
    s->next = NEW_IN(&s->scratch, f, uint32_t, f->cell_count);
    s->places = NEW_IN(&s->scratch, f, uint32_t, f->cell_count);
    s->firsts = NEW_IN(&s->scratch, f, uint32_t, f->kept.count);
    NEED(f, s->spaces && s->claimant && s->hold && s->owners && s->next && s->places && s->firsts);
    TRY(read_claims(s));
    TRY(weigh_claims(s));
    for (uint32_t label = OUTDOORS + 1; label < f->kept.count; label++) {
        TRY(finder_report(f, "finding leaks", (double)label / f->kept.count));
        NEED(f, cut_out(s, label));
    }
    for (uint32_t i = 0; i < f->cell_count; i++) {
        NEED(f, f->cells[i].label != UNSETTLED || settle_rest_from(s, i));
    }
    if (f->is_compiled) {
        undrawn_mark_slivers(f);
    }
    return ignore_unwalled(s);
}

pcz_status claims_settle(finder *f) {
    if (f->kept.count == 1) {
        return PCZ_OK;
    }
    f->is_compiled = kept_are_compiled(f);
    settler s = {.f = f, .cut = {.allocator = &f->allocator}};
    const pcz_status status = settle(&s);
    blocks_release(&s.scratch, &f->allocator);
    key_map_release(&f->allocator, &s.labels_by_zone);
    key_map_release(&f->allocator, &s.claims_by_key);
    array_release(&f->allocator, &s.claims);
    array_release(&f->allocator, &s.band);
    cut_release(&s.cut);
    return status;
}
