/* Judges how long a metre is. A hall in one unit has the shape of a room in a larger one, so it
 * goes most by what is made to fit people in either: doorways, headroom and furniture. */
#include "zoning/finder.h"

#define CAVITY 0.4  /* of a triangle's width: a shorter span is likely a gap between two walls */
#define LEVEL 0.98  /* the cosine with up of what is level */
#define INCHES 40.0 /* in a metre: near enough, and the unit of id Tech */
#define FEW_VOTES 6.0

enum { UNIT_COUNT = 10, FEWEST_SAMPLES = 512, MOST_SAMPLES = 3072, DOORWAY_FACTOR = 4 };

/* The units that levels come in. */
static const struct {
    double metre, odds;
} units[UNIT_COUNT] = {{1, 20},     {INCHES, 0.9}, {100, 1},      {1000, 0.15}, {10, 0.002},
                       {0.1, 2e-4}, {0.01, 0.05},  {0.001, 0.05}, {1e4, 6e-4},  {1e5, 6e-4}};

typedef enum clue { SPAN, HEADROOM, DOORWAY, FURNITURE, THICKNESS, CLUE_COUNT } clue;

static const struct {
    double least, most;  /* the usual lengths, in metres */
    double below, above; /* the powers by which others are rarer */
    double limit;        /* of any building */
    double doubt;        /* the share that is taken to fit any unit */
} norms[CLUE_COUNT] = {[SPAN] = {2.2, 9, 2, 1, 200, 0.002},
                       [HEADROOM] = {2.2, 4.5, 8, 1, 70, 0.02},
                       [DOORWAY] = {1.9, 2.6, 8, 1.5, 40, 0.01},
                       [FURNITURE] = {0.4, 1.2, 2, 3, 10, 0.2},
                       [THICKNESS] = {0.08, 0.8, 3, 1, 5, 0.05}};

typedef struct poll {
    double fits[CLUE_COUNT][UNIT_COUNT], totals[CLUE_COUNT];
    double in_inches, in_tens; /* the weight of the spans that are round numbers of either kind */
} poll;

static void add_vote(poll *votes, clue kind, double length, double weight) {
    for (int k = 0; k < UNIT_COUNT; k++) {
        const double metres = length / units[k].metre;
        const double fit = lesser(pow(metres / norms[kind].least, norms[kind].below),
                                  pow(norms[kind].most / metres, norms[kind].above));
        votes->fits[kind][k] += metres < norms[kind].limit ? weight * lesser(fit, 1) : 0;
    }
    votes->totals[kind] += weight;
}

/* One face of a triangle, with a point on it. */
typedef struct sample {
    pcz_vec3 corners[3], normal, point;
    double width, rise;
} sample;

static sample sample_of(const finder *f, uint32_t index, uint64_t *random) {
    sample made;
    triangle_get(f, index, made.corners);
    const pcz_vec3 normal = triangle_normal(made.corners[0], made.corners[1], made.corners[2]);
    const bool turned =
        triangle_has(f, index, PCZ_TRIANGLE_DOUBLE_SIDED) && random_share(random) < 0.5;
    made.normal = vec_scale(vec_unit(normal), turned ? -1 : 1);
    made.point = triangle_point(made.corners, random);
    made.width = sqrt(vec_length(normal));
    made.rise = vec_dot(made.normal, f->up);
    return made;
}

/* To the front of a face; zero if there is none that way, or a back is nearer. */
static double distance_to_front(const finder *f, pcz_vec3 from, pcz_vec3 direction) {
    double length = FAR_AWAY;
    const uint32_t hit = triangles_cast(f, from, direction, &length);
    return hit != NONE && triangle_faces(f, hit, direction) ? length : 0;
}

static bool is_multiple(double length, double step) {
    return length > step / 2 && fabs(remainder(length, step)) < 0.015;
}

static void vote_on_span(const finder *f, const sample *from, clue kind, poll *votes) {
    const double lift = 1e-4 * from->width;
    const double length =
        lift + distance_to_front(f, vec_along(from->point, from->normal, lift), from->normal);
    if (length > lift) {
        const double weight = pow(lesser(length / (CAVITY * from->width), 1), 2);
        add_vote(votes, kind, length, weight);
        /* Maps for id Tech are drawn on a grid of eight, and buildings in feet or in decimetres. */
        const bool in_tens = is_multiple(length, 5) && !is_multiple(length, 64);
        const bool in_inches = !in_tens && (is_multiple(length, 8) || is_multiple(length, 12) ||
                                            is_multiple(length, 10 / 2.54));
        votes->in_tens += in_tens ? weight : 0;
        votes->in_inches += in_inches ? weight : 0;
    }
}

static void vote_on_thickness(const finder *f, const sample *wall, poll *votes) {
    const pcz_vec3 inwards = vec_scale(wall->normal, -1);
    double depth = wall->width / 4;
    const uint32_t hit =
        triangles_cast(f, vec_along(wall->point, inwards, 1e-4 * wall->width), inwards, &depth);
    if (hit != NONE && !triangle_faces(f, hit, inwards)) {
        add_vote(votes, THICKNESS, depth, 1);
    }
}

/* Whether a wall stops a step of that depth through a point of its plane. */
static bool is_walled(const finder *f, pcz_vec3 point, pcz_vec3 normal, double depth) {
    double t = 2 * depth;
    return triangles_cast(f, vec_along(point, normal, depth), vec_scale(normal, -1), &t) != NONE;
}

/* A lintel is the lower edge of a wall, with a way through down to the floor, and wall beside. */
static void vote_on_doorway(const finder *f, const sample *wall, int edge, poll *votes) {
    const pcz_vec3 a = wall->corners[edge], b = wall->corners[(edge + 1) % 3];
    const pcz_vec3 along = vec_unit(vec_sub(b, a)), down = vec_scale(f->up, -1);
    if (fabs(vec_dot(along, f->up)) > 0.8 ||
        vec_dot(vec_sub(wall->corners[(edge + 2) % 3], vec_lerp(a, b, 0.5)), f->up) <= 0) {
        return;
    }
    const pcz_vec3 lintel = vec_lerp(a, b, 0.5);
    const double height =
        distance_to_front(f, vec_along(lintel, wall->normal, 0.01 * wall->width), down);
    bool is_doorway = height > 0.2 * vec_distance(a, b);
    for (int i = 0; i < 3 && is_doorway; i++) {
        const pcz_vec3 under = vec_along(lintel, down, (0.05 + 0.4 * i) * height);
        is_doorway = !is_walled(f, under, wall->normal, 0.3 * height);
    }
    const pcz_vec3 middle = vec_along(lintel, down, height / 2);
    const pcz_vec3 level = vec_cross(f->up, wall->normal);
    const double beside = 0.6 * vec_distance(a, b) + 0.1 * height;
    if (is_doorway &&
        (is_walled(f, vec_along(middle, level, beside), wall->normal, 0.05 * height) ||
         is_walled(f, vec_along(middle, level, -beside), wall->normal, 0.05 * height))) {
        add_vote(votes, DOORWAY, height, 1);
    }
}

/* A seat, a table or a crate has a top that ends in a drop. */
static void vote_on_furniture(const finder *f, const sample *top, int edge, poll *votes) {
    const pcz_vec3 rim = vec_lerp(top->corners[edge], top->corners[(edge + 1) % 3], 0.5);
    const pcz_vec3 beyond = vec_lerp(top->corners[(edge + 2) % 3], rim, 1.02);
    const double lift = 1e-3 * top->width;
    const double drop =
        distance_to_front(f, vec_along(beyond, f->up, lift), vec_scale(f->up, -1)) - lift;
    if (drop > 0.2 * top->width && drop < 4 * top->width) {
        add_vote(votes, FURNITURE, drop, 1);
    }
}

/* Few triangles are over a doorway, so more are tried for that than for the rest. */
static void vote_on_surface(const finder *f, const sample *face, bool on_all, poll *votes) {
    const bool is_upright = fabs(face->rise) < 1 - LEVEL;
    for (int edge = 0; edge < 3; edge++) {
        if (is_upright) {
            vote_on_doorway(f, face, edge, votes);
        } else if (on_all && face->rise > LEVEL) {
            vote_on_furniture(f, face, edge, votes);
        }
    }
    if (on_all) {
        vote_on_span(f, face, SPAN, votes);
    }
    if (on_all && is_upright) {
        vote_on_thickness(f, face, votes);
    }
}

static pcz_status take_poll(finder *f, bool only_floors, poll *votes) {
    triangles_weigh(f, only_floors, INFINITY);
    const uint32_t samples =
        (uint32_t)clamp(f->desc->triangle_count / 8.0, FEWEST_SAMPLES, MOST_SAMPLES);
    const uint32_t count = only_floors ? samples : DOORWAY_FACTOR * samples;
    uint64_t random = 0;
    for (uint32_t i = 0, place; i < count && (place = sampler_draw(&f->floors, &random)) != NONE;
         i++) {
        TRY(i % 1024 ? PCZ_OK
                     : finder_report(f, "measuring", (only_floors + (double)i / count) / 2));
        const sample face = sample_of(f, f->triangle_tree.items[place], &random);
        if (!only_floors) {
            vote_on_surface(f, &face, i < samples, votes);
        } else if (face.rise > 0) {
            vote_on_span(f, &face, HEADROOM, votes);
        }
    }
    return PCZ_OK;
}

static double odds_of(const poll *votes, int unit) {
    double odds = units[unit].odds;
    for (int kind = 0; kind < CLUE_COUNT; kind++) {
        const double total = votes->totals[kind];
        odds *= total > 0 ? pow(votes->fits[kind][unit] / total + norms[kind].doubt,
                                (kind == DOORWAY ? 2 : 1) * total / (total + FEW_VOTES))
                          : 1;
    }
    /* Too large a unit would shut real gaps, so one past the inch needs more proof. */
    const double spans = votes->totals[SPAN] + votes->totals[HEADROOM] + 1;
    const double lead = greater(votes->in_inches - votes->in_tens, 0) / spans;
    return odds * (units[unit].metre == INCHES  ? 1 + 12 * lead * lead
                   : units[unit].metre > INCHES ? 0.3 + 1.5 * votes->in_tens / spans
                                                : 1);
}

pcz_status metre_judge(finder *f) {
    poll votes = {0};
    TRY(take_poll(f, false, &votes));
    TRY(take_poll(f, true, &votes));
    int best = 0;
    for (int k = 0; k < UNIT_COUNT; k++) {
        best = odds_of(&votes, k) > odds_of(&votes, best) ? k : best;
    }
    /* A small thing is far more often a prop in metres than a level in some larger unit. */
    const bool fits_people = votes.fits[HEADROOM][best] > votes.totals[HEADROOM] / 2 ||
                             votes.fits[DOORWAY][best] > FEW_VOTES;
    f->metre = units[best].metre < 1 && !fits_people ? 1 : units[best].metre;
    return PCZ_OK;
}
