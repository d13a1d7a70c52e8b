/* Merges zones until each portal that is left earns its keep, by the sight lines that it stops. */
#include "base/key_map.h"
#include "zoning/outlines.h"
#include "zoning/sight_lines.h"

/* What each portal must hide: a share of the triangles in view, over the number of rooms since an
 * eye is in only one; and unless it is a room's plain door or window, a number of them too. */
#define LEAST_SAVING 0.04
#define LEAST_TRIANGLES 5.0

#define WIDE_BONUS 10.0   /* how much sooner zones merge when much of their surface is shared */
#define CRANNY_BONUS 20.0 /* and when nobody could stand in one */
#define ROOM_BONUS 20.0   /* how much later two rooms merge that only doors and windows join */
#define MANY_PORTALS 6.0  /* between two zones, past which each costs more than the last */
#define MOST_RAISED 0.2   /* of what is in view: neither that nor a cranny excuses a greater loss */

#define ROOM_VOLUME 4.0
#define ROOM_CLEARANCE 0.45
#define DOORWAY_CONTACT 0.1 /* of the smaller surface */
#define DOORWAY_AREA 0.5
#define DOORWAY_DEPTH 0.6 /* a zone that is shallower behind a door is only its doorway */

enum { MOST_ROUNDS = 400, MANY_ZONES = 150, FEWEST_ROOMS = 30 };

typedef struct zone_facts {
    double volume, surface, clearance; /* the first and the last leave out what is void */
    uint32_t forward, backward;        /* the last line that reached it from each end */
    uint32_t round;                    /* the last in which it took part in a merge */
    double widest;                     /* its largest opening to one neighbour */
    bool absorbed;
} zone_facts;

typedef struct neighbours {
    uint64_t pair;
    double open_area, door_area, window_area, loss;
    uint32_t portal_count, plain_count; /* of its faces, those large enough for a doorway */
    uint32_t face_count;
} neighbours;

typedef struct pruner {
    finder *f;
    block_list scratch;
    border_array borders;
    sight_lines sight;
    outliner outlines;
    key_map portal_counts; /* by a hash of a face's openings, since few faces change in a round */
    zone_facts *zones;
    uint32_t *merged_into;
    uint32_t zone_count, stamp;
    ARRAY(neighbours) pairs;
    key_map pairs_by_key;
    ARRAY(ranked) order;
    id_array reached;
    double seen, total, line_weight, share;
} pruner;

static bool count_portals(pruner *p, const border *first, const border *end, uint32_t *sum) {
    uint64_t key = 1;
    for (const border *each = first; each < end; each++) {
        key = scramble(key + each->opening);
    }
    uint32_t count = key_map_find(&p->portal_counts, key);
    if (count == NONE) {
        if (!outlines_cover(&p->outlines, first, end)) {
            return false;
        }
        count = p->outlines.outlines.count;
    }
    *sum += count;
    return key_map_add(&p->f->allocator, &p->portal_counts, key, count);
}

static bool list_pairs(pruner *p) {
    const finder *f = p->f;
    const border *all = p->borders.items;
    p->pairs.count = 0;
    key_map_release(&f->allocator, &p->pairs_by_key);
    for (uint32_t first = 0, end; first < p->borders.count; first = end) {
        end = borders_face_end(&p->borders, first);
        if ((first == 0 || all[first].pair != all[first - 1].pair) &&
            !(key_map_add(&f->allocator, &p->pairs_by_key, all[first].pair, p->pairs.count) &&
              array_push(&f->allocator, &p->pairs, (neighbours){.pair = all[first].pair}))) {
            return false;
        }
        neighbours *two = &p->pairs.items[p->pairs.count - 1];
        double area = 0;
        for (uint32_t i = first; i < end; i++) {
            const opening *way = &f->openings.items[all[i].opening];
            area += way->area;
            if (way->doorway != NONE) {
                *(f->desc->doorways[way->doorway].is_window ? &two->window_area
                                                            : &two->door_area) += way->area;
            }
        }
        two->open_area += area;
        two->plain_count += area > DOORWAY_AREA;
        two->face_count++;
        if (!count_portals(p, all + first, all + end, &two->portal_count)) {
            return false;
        }
    }
    return true;
}

/* Brings a line's steps up to date with the merges. */
static void shorten(const pruner *p, sight_line *line) {
    uint32_t *steps = p->sight.steps.items + line->first_step, count = 0;
    for (uint32_t i = 0; i < line->step_count; i++) {
        const uint32_t label = p->merged_into[steps[i] / 2];
        if (count == 0 || steps[count - 1] / 2 != label) {
            steps[count++] = 2 * label + steps[i] % 2;
        }
    }
    line->step_count = count;
}

/* A view would list the line's end if openings led there from its start. If they do not, merging
 * a zone that its start reaches with one that its end reaches would show it. */
static bool is_hidden(pruner *p, const sight_line *line) {
    const uint32_t *steps = p->sight.steps.items + line->first_step, stamp = ++p->stamp;
    zone_facts *zones = p->zones;
    p->reached.count = 0;
    for (uint32_t i = 0; i < line->step_count; i++) {
        if (zones[steps[i] / 2].forward != stamp &&
            (i == 0 || (steps[i] % 2 && zones[steps[i - 1] / 2].forward == stamp))) {
            zones[steps[i] / 2].forward = stamp;
            array_put(&p->reached, steps[i] / 2);
        }
    }
    const uint32_t last = line->step_count - 1;
    if (zones[steps[last] / 2].forward == stamp) {
        return false;
    }
    for (uint32_t i = last + 1; i-- > 0;) {
        if (zones[steps[i] / 2].backward == stamp ||
            !(i == last || (steps[i + 1] % 2 && zones[steps[i + 1] / 2].backward == stamp))) {
            continue;
        }
        zones[steps[i] / 2].backward = stamp;
        for (uint32_t k = 0; k < p->reached.count; k++) {
            const uint32_t index =
                key_map_find(&p->pairs_by_key, pair_key(p->reached.items[k], steps[i] / 2));
            if (index != NONE) {
                p->pairs.items[index].loss += line->weight;
            }
        }
    }
    return true;
}

/* A line that is seen stays seen, so it is dropped. */
static void count_losses(pruner *p) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < p->sight.lines.count; i++) {
        sight_line line = p->sight.lines.items[i];
        shorten(p, &line);
        if (is_hidden(p, &line)) {
            p->sight.lines.items[kept++] = line;
        } else {
            p->seen += line.weight;
        }
    }
    p->sight.lines.count = kept;
}

static void find_widest(pruner *p) {
    for (uint32_t i = 0; i < p->f->label_count; i++) {
        p->zones[i].widest = 0;
    }
    for (uint32_t i = 0; i < 2 * p->pairs.count; i++) {
        const neighbours *two = &p->pairs.items[i / 2];
        zone_facts *zone = &p->zones[pair_label(two->pair, (int)(i % 2))];
        zone->widest = greater(zone->widest, two->open_area);
    }
}

static bool is_room(const zone_facts *zone) {
    return zone->volume > ROOM_VOLUME && zone->clearance > ROOM_CLEARANCE;
}

/* What merging them would add to a view, over what their portals must save. */
static double cost_of(const pruner *p, const neighbours *two) {
    const uint32_t low = pair_label(two->pair, 0), high = pair_label(two->pair, 1);
    const zone_facts *a = &p->zones[low], *b = &p->zones[high];
    const bool has_door = two->door_area > DOORWAY_AREA &&
                          lesser(a->volume, b->volume) > DOORWAY_DEPTH * two->door_area;
    if (label_is_kept(p->f, low) || label_is_kept(p->f, high) || has_door) {
        return INFINITY;
    }
    const double contact =
        (two->open_area - two->window_area) / greater(lesser(a->surface, b->surface), 1e-9);
    const bool is_plain = is_room(a) && is_room(b) && contact < DOORWAY_CONTACT &&
                          two->face_count <= 2 * two->plain_count;
    /* A cranny that joined any but its chief neighbour would bring that one all its portals. */
    const bool crannies[2] = {low != OUTDOORS && !is_room(a), !is_room(b)};
    const bool has_cranny = crannies[0] || crannies[1];
    if (crannies[0] != crannies[1] && two->open_area < (crannies[0] ? a : b)->widest / 2) {
        return INFINITY;
    }
    const double share = p->share * greater(p->seen, p->line_weight);
    const double per_triangle = p->total / p->f->desc->triangle_count;
    const double due =
        is_plain ? share / ROOM_BONUS : greater(share, LEAST_TRIANGLES * per_triangle);
    const double crowding = greater(two->portal_count / MANY_PORTALS, 1);
    const double plain_due = due * two->portal_count * (1 + WIDE_BONUS * contact);
    const double raised_due = plain_due * crowding * (has_cranny ? CRANNY_BONUS : 1);
    return (two->loss + 1e-3 * p->line_weight) /
           greater(plain_due, lesser(raised_due, MOST_RAISED * p->seen));
}

/* Merges a few of the cheapest pairs, since each merge changes what the rest would cost. */
static uint32_t merge_some(pruner *p, uint32_t round) {
    const bool many = p->zone_count > MANY_ZONES;
    const uint32_t most = 1 + p->zone_count / (many ? 6 : 25);
    uint32_t merged = 0;
    for (uint32_t i = 0; i < p->order.count && i <= 3 * most && merged < most; i++) {
        const neighbours *two = &p->pairs.items[p->order.items[i].id];
        const uint32_t low = pair_label(two->pair, 0), high = pair_label(two->pair, 1);
        const bool keeps_low = low == OUTDOORS || p->zones[low].surface >= p->zones[high].surface;
        zone_facts *kept = &p->zones[keeps_low ? low : high],
                   *gone = &p->zones[keeps_low ? high : low];
        if (gone->round == round || kept->absorbed || (kept->round == round && !many)) {
            continue;
        }
        kept->volume += gone->volume;
        kept->clearance = greater(kept->clearance, gone->clearance);
        kept->surface += gone->surface - 2 * two->open_area;
        kept->round = gone->round = round;
        gone->absorbed = true;
        p->merged_into[gone - p->zones] = (uint32_t)(kept - p->zones);
        merged++;
    }
    p->zone_count -= merged;
    return merged;
}

static pcz_status take_stock(pruner *p) {
    finder *f = p->f;
    p->zones = NEW_IN(&p->scratch, f, zone_facts, f->label_count);
    p->merged_into = sets_create(f, &p->scratch, f->label_count);
    NEED(f, p->zones && p->merged_into && borders_list(f, &p->borders) &&
                array_reserve(&f->allocator, &p->reached, f->label_count));
    for (const cell *each = f->cells; each < f->cells + f->cell_count; each++) {
        if (each->label != SOLID) {
            zone_facts *zone = &p->zones[each->label];
            zone->volume += each->is_void ? 0 : each->volume;
            zone->clearance = greater(zone->clearance, each->outer ? INFINITY : each->clearance);
            zone->surface += each->surface;
        }
    }
    for (const opening *way = f->openings.items; way < f->openings.items + f->openings.count;
         way++) {
        const uint32_t label = opening_label(f, way, 0);
        if (label != SOLID && label == opening_label(f, way, 1)) {
            p->zones[label].surface -= 2 * way->area;
        }
    }
    uint32_t room_count = 0;
    for (uint32_t i = 0; i < f->label_count; i++) {
        room_count += is_room(&p->zones[i]);
    }
    p->share = LEAST_SAVING / greater(room_count, FEWEST_ROOMS);
    p->zone_count = f->label_count;
    TRY(sight_lines_trace(f, &p->sight));
    for (uint32_t i = 0; i < p->sight.lines.count; i++) {
        p->total += p->sight.lines.items[i].weight;
    }
    p->line_weight = p->total > 0 ? p->total / p->sight.lines.count : 1;
    return PCZ_OK;
}

static pcz_status prune(pruner *p) {
    finder *f = p->f;
    TRY(take_stock(p));
    for (uint32_t round = 1; round < MOST_ROUNDS; round++) {
        TRY(finder_report(f, "merging zones", 1 - (double)p->zone_count / f->label_count));
        p->order.count = 0;
        NEED(f, list_pairs(p) && array_reserve(&f->allocator, &p->order, p->pairs.count));
        count_losses(p);
        find_widest(p);
        for (uint32_t i = 0; i < p->pairs.count; i++) {
            const double cost = cost_of(p, &p->pairs.items[i]);
            if (cost <= 1 || (p->total == 0 && isfinite(cost))) {
                array_put(&p->order, (ranked){cost, i});
            }
        }
        ranked_sort(p->order.items, p->order.count);
        if (merge_some(p, round) == 0) {
            break;
        }
        borders_merge(&p->borders, p->merged_into);
    }
    for (cell *each = f->cells; each < f->cells + f->cell_count; each++) {
        each->label = each->label == SOLID ? SOLID : set_root(p->merged_into, each->label);
    }
    return labels_compact(f);
}

pcz_status zones_prune(finder *f, double *seen) {
    const pcz_allocator *allocator = &f->allocator;
    pruner p = {.f = f, .outlines = {.f = f, .pool = {.allocator = allocator}}};
    const pcz_status status = prune(&p);
    *seen = p.total > 0 ? p.seen / p.total : 1;
    blocks_release(&p.scratch, allocator);
    array_release(allocator, &p.borders);
    array_release(allocator, &p.pairs);
    array_release(allocator, &p.order);
    array_release(allocator, &p.reached);
    key_map_release(allocator, &p.portal_counts);
    key_map_release(allocator, &p.pairs_by_key);
    sight_lines_release(f, &p.sight);
    outliner_release(&p.outlines);
    return status;
}
