/* All that is known while zones are being found, and the steps in the order that they run.
 *
 * Space is cut along the walls' own planes into convex cells, and each cell is given a label: its
 * zone. Portals cover every opening between two labels, so any labelling hides nothing. The steps
 * from `rooms` to `prune` only choose a good one.
 *
 * Lengths are in metres from `origin`, whatever the level's units.
 */
#ifndef PCZ_ZONING_FINDER_H
#define PCZ_ZONING_FINDER_H

#include "base/key_map.h"
#include "base/message.h"
#include "geom/static_tree.h"
#include "zoning/piece.h"

#include <pcz/zoning.h>

#define SOLID NONE /* the label of a cell that no eye can be in */
#define MIXED (NONE - 1)
#define REACH 2e4        /* from the origin: what is farther is no wall */
#define LEAST_UPWARD 0.5 /* of a floor's normal */

enum { OUTDOORS = 0 }; /* the label of the default zone */

typedef enum fragment_kind {
    FRAGMENT_WALL,
    FRAGMENT_PORTAL, /* that the world has already: it shuts an opening as a wall does */
    FRAGMENT_GUIDE   /* it only makes cells end there */
} fragment_kind;

typedef struct fragment {
    piece shape, whole; /* what is left of it in a cell, and as it was before any cut */
    uint32_t plane;
    fragment_kind kind;
    double weight; /* its area, times how much it should draw the next cut */
} fragment;

typedef ARRAY(fragment) fragment_array;

typedef struct branch {
    uint32_t plane, parent;
    int32_t children[2];             /* front and back; below zero, the complement of a cell */
    uint32_t sole_label;             /* see tree_summarise */
    uint32_t first_wall, wall_count; /* the fragments that lie in it */
} branch;

typedef struct cell {
    pcz_vec3 center;
    double volume, surface;
    float facing, averted; /* the area of the walls that show it their fronts, and their backs */
    float upright;         /* the area of those that are neither floor nor ceiling */
    float clearance;       /* from its centre to the nearest wall */
    uint32_t label;
    uint32_t first_link; /* its openings in `links` end where the next cell's begin */
    bool outer;          /* it lies beyond all walls */
    bool pinned;         /* it must stay outdoors, unless a kept zone has it */
    bool behind;         /* it is behind the walls, yet not sealed off */
    bool is_void;        /* and nobody is meant to be there */
} cell;

/* What no wall covers of the face between two cells. */
typedef struct opening {
    uint32_t cells[2]; /* in front of its plane, and behind */
    uint32_t plane;
    uint32_t first_piece, piece_count;
    uint32_t doorway; /* that it lies in, or NONE */
    float area, clearance;
    bool in_leaf; /* it is in the very plane of that doorway */
    bool is_idle; /* whatever its cells' labels, it has the same kept zone on both sides */
} opening;

typedef struct found_portal {
    uint32_t labels[2]; /* in front of it, and behind */
    uint32_t doorway;
    piece shape;
    double open_area;
} found_portal;

typedef struct kept_zone {
    pcz_zone zone;
    bool exact;   /* its volume is a plane tree */
    bool ignored; /* it has too little wall for a gap in it to mean anything */
} kept_zone;

typedef struct block_list {
    struct block *last;
} block_list;

/* Draws triangles in proportion to a weight. */
typedef struct sampler {
    double *sums;
    uint32_t count;
} sampler;

typedef struct finder {
    const pcz_zoning_desc *desc;
    pcz_allocator allocator;
    pcz_error *error;
    block_list blocks;
    bool only_leaks;

    pcz_vec3 origin, up;
    double metre, tolerance;
    static_tree triangle_tree; /* of all, in the level's units from the origin */
    sampler floors;

    ARRAY(kept_zone) kept; /* by label, from OUTDOORS on */
    bool has_ways_out;     /* portals to the default zone */
    bool is_compiled; /* as a .proc is: the kept zones are exact, and all else is meant to be solid
                       */

    id_array walls; /* triangles */
    static_tree wall_tree;
    bool walls_are_double_sided;
    ARRAY(pcz_plane) planes;
    piece_pool fragment_pool;
    fragment_array fragments; /* whole, until the tree is built; then those in its branches */
    pcz_box bounds;           /* with a margin round all fragments */

    ARRAY(branch) branches; /* the root is first, and children follow their parents */
    cell *cells;            /* and one more, to end the last one's links */
    uint32_t cell_count, label_count;

    ARRAY(opening) openings;
    ARRAY(piece) open_pieces;
    piece_pool open_pool;
    uint32_t *links;

    ARRAY(found_portal) portals;
    piece_pool portal_pool;
} finder;

/* finder.c */

/* Zeroed, and null if memory ran out. */
void *blocks_add(block_list *list, const pcz_allocator *allocator, size_t count, size_t item_size);
void blocks_release(block_list *list, const pcz_allocator *allocator);

#define NEW_IN(list, f, type, count)                                                               \
    ((type *)blocks_add(list, &(f)->allocator, count, sizeof(type)))

/* It lasts as long as the finder. */
#define FINDER_NEW(f, type, count) NEW_IN(&(f)->blocks, f, type, count)

/* Returns from the caller unless an allocation succeeded. */
#define NEED(f, allocated) TRY((allocated) ? PCZ_OK : FAIL_MEMORY((f)->error))

void finder_release(finder *f);
pcz_status finder_report(const finder *f, const char *stage, double done);
bool finder_tree(finder *f, uint32_t count, box_of_item box_of, static_tree *out);

/* Work on a range of items that any thread may do. */
typedef struct slice {
    uint32_t first, end;
    piece_pool pool; /* scratch; its `failed` stands for any lack of memory */
    id_array ids;    /* scratch, or answers for `gather` */
    ARRAY(unsigned char) records;
} slice;

typedef struct sliced_work {
    const char *stage;
    uint32_t count, slice_size;
    void (*run)(const finder *f, void *user, slice *part);
    bool (*gather)(finder *f, void *user, const slice *part); /* in order; may be null */
    void *user;
} sliced_work;

pcz_status finder_share(finder *f, const sliced_work *work);
void slice_add_id(slice *part, uint32_t id);
void slice_add_record(slice *part, const void *record, size_t size);

/* Numbers the labels that are in use from those of the kept zones on. */
pcz_status labels_compact(finder *f);

/* Union-find. */
static inline uint32_t set_root(uint32_t *parents, uint32_t item) {
    while (parents[item] != item) {
        item = parents[item] = parents[parents[item]];
    }
    return item;
}

uint32_t *sets_create(finder *f, block_list *list, uint32_t count);

/* Joins an item to the first that had this key. False if memory ran out. */
bool sets_join_by_key(const finder *f, uint32_t *sets, key_map *first_users, uint64_t key,
                      uint32_t item);

static inline uint64_t scramble(uint64_t bits) {
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

/* Hashes the whole part of a number, rounded at a place where round numbers do not lie. */
static inline uint64_t mix_in(uint64_t key, double value) {
    return scramble(key + (uint64_t)(int64_t)floor(clamp(value, -1e18, 1e18) + 0.37));
}

static inline uint64_t corner_key(const finder *f, pcz_vec3 corner, uint64_t salt) {
    const pcz_vec3 steps = vec_scale(corner, 1 / f->tolerance);
    return mix_in(mix_in(mix_in(scramble(salt + 1), steps.x), steps.y), steps.z);
}

static inline double random_share(uint64_t *state) {
    return (double)(scramble(*state += UINT64_C(0x9E3779B97F4A7C15)) >> 11) * 0x1p-53;
}

static inline uint64_t pair_key(uint32_t a, uint32_t b) {
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

/* For sorting by a number, with ties in a fixed order. */
typedef struct ranked {
    double rank;
    uint32_t id;
} ranked;

void ranked_sort(ranked *items, uint32_t count); /* lowest first */

static inline pcz_vec3 finder_point(const finder *f, pcz_vec3 world) {
    return vec_scale(vec_sub(world, f->origin), 1 / f->metre);
}

static inline pcz_vec3 world_point(const finder *f, pcz_vec3 point) {
    return vec_along(f->origin, point, f->metre);
}

/* What is added to a plane's offset in volumes and portals alike. It lowers a level plane a little,
 * so that what stands exactly on a floor is in the room. */
static inline double plane_sink(const finder *f, const pcz_plane *plane) {
    const double rise = vec_dot(plane->normal, f->up);
    return fabs(rise) > 0.99 ? copysign(f->tolerance / 4, rise) : 0;
}

static inline bool label_is_kept(const finder *f, uint32_t label) {
    return label != OUTDOORS && label < f->kept.count;
}

static inline uint32_t opening_label(const finder *f, const opening *way, int which) {
    return f->cells[way->cells[which]].label;
}

static inline bool opening_is_border(const finder *f, const opening *way) {
    const uint32_t front = opening_label(f, way, 0), back = opening_label(f, way, 1);
    return front != back && front != SOLID && back != SOLID && !way->is_idle;
}

static inline bool outdoors_is_sealed(const finder *f) {
    return f->is_compiled && !f->has_ways_out;
}

static inline bool leads_to_solid(const finder *f, const found_portal *portal) {
    return f->is_compiled && (portal->labels[0] == OUTDOORS || portal->labels[1] == OUTDOORS);
}

static inline uint32_t opening_beyond(const opening *way, uint32_t from) {
    return way->cells[0] ^ way->cells[1] ^ from;
}

#define EACH_OPENING(f, index, way)                                                                \
    for (uint32_t way##_link = (f)->cells[index].first_link, way##_once = 1;                       \
         way##_link < (f)->cells[(index) + 1].first_link; way##_link++, way##_once = 1)            \
        for (const opening *(way) = &(f)->openings.items[(f)->links[way##_link]]; way##_once;      \
             way##_once = 0)

/* triangles.c and metre.c */

pcz_status triangles_measure(finder *f);
pcz_status metre_judge(finder *f);
void doorway_get(const finder *f, uint32_t index, pcz_vec3 corners[4]);
void triangle_get(const finder *f, uint32_t index, pcz_vec3 corners[3]);
pcz_vec3 triangle_point(const pcz_vec3 corners[3], uint64_t *random);

static inline bool triangle_has(const finder *f, uint32_t index, uint32_t flags) {
    return f->desc->triangles[index].flags & flags;
}

/* Whether it shows a face that is drawn to a ray that goes this way. */
bool triangle_faces(const finder *f, uint32_t index, pcz_vec3 direction);

/* The first opaque triangle on the way to from + step * *t, or NONE. It lowers `t` to there. */
uint32_t triangles_cast(const finder *f, pcz_vec3 from, pcz_vec3 step, double *t);

/* Sets `floors` to draw places in the order of the triangles' tree: floors by their area up to
 * `most`, or all that is opaque by a weight that neither a sky box nor fine furniture can outdo. */
void triangles_weigh(finder *f, bool only_floors, double most);
void floors_list(finder *f);
uint32_t sampler_draw(const sampler *from, uint64_t *random); /* NONE if it has nothing */

/* kept.c, walls.c and holes.c */

pcz_status kept_list_zones(finder *f);
pcz_status kept_add_fragments(finder *f);
bool kept_are_compiled(const finder *f);

pcz_status walls_choose(finder *f);
pcz_status holes_span(finder *f);

/* Of the walls' planes, uses the `most_planes` that have the most area. */
pcz_status walls_make_fragments(finder *f, uint32_t most_planes);

/* Copies a polygon from another pool. Its plane is NONE until the walls are welded. */
bool fragment_add(finder *f, const pcz_vec3 *corners, uint32_t count, fragment_kind kind);

/* tree.c */

pcz_status tree_build(finder *f);
uint32_t tree_locate(const finder *f, int32_t child, pcz_vec3 point);

/* Notes in each branch the label of all its cells that are not solid: SOLID if there are none, and
 * MIXED if they differ. */
void tree_summarise(finder *f);

static inline uint32_t sole_label(const finder *f, int32_t child) {
    return child < 0 ? f->cells[~child].label : f->branches.items[child].sole_label;
}

/* The part of a branch's plane that lies between its two sides. */
piece branch_piece(const finder *f, piece_pool *pool, uint32_t index);

/* Cuts a piece into those that lie in each cell under `child`. */
typedef void (*piece_sink)(void *user, uint32_t cell, piece shape);
void tree_scatter(const finder *f, int32_t child, piece_pool *pool, piece shape, piece_sink sink,
                  void *user);

/* openings.c */

pcz_status openings_find(finder *f);
const opening *opening_between(const finder *f, uint32_t a, uint32_t b); /* or null */
bool opening_holds(const finder *f, const opening *way, pcz_vec3 point);

/* The steps that label the cells. */

pcz_status spaces_classify(finder *f);
pcz_status claims_settle(finder *f);
void undrawn_mark_slivers(finder *f);
pcz_status rooms_grow(finder *f);

/* Charges `plane_cost` square metres for each plane that a boundary uses. */
pcz_status doorways_narrow(finder *f, double plane_cost);

/* `seen` is the share of the triangles that the zones then leave in view of an eye. */
pcz_status zones_prune(finder *f, double *seen);
pcz_status pockets_absorb(finder *f);

/* The answer. */

pcz_status portals_find(finder *f);
pcz_status leaks_sift(finder *f);
pcz_status undrawn_sift(finder *f);
pcz_status volumes_make(finder *f, block_list *answer, pcz_found_zone *zones);
pcz_status triangles_list(finder *f, block_list *answer, pcz_zoning *out);

#endif
