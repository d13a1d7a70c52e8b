#include "sweep.h"

#include "support/digest.h"

#include <string.h>

typedef struct argument {
    int id;
    sweep_kind kind;
    const char *text;
} argument;

typedef struct handles {
    pcz_node node;
    pcz_zone zone;
    pcz_portal portal;
    pcz_light light;
} handles;

sweep_scene s;

static struct {
    const sweep_extras *extras;
    handles stale, foreign;
    size_t foreign_blocks;
    uint64_t digest; /* of a fresh scene */
    uint32_t faults;

    const char *call;
    bool loud;
    uint32_t tries; /* the first spoils nothing, and meets the arguments */
    argument arguments[96];
    uint32_t argument_count, victim, way;
} sweep;

static const double bad_reals[] = {NAN, HUGE_VAL, -HUGE_VAL, 1e300};

static uint32_t ways_to_spoil(sweep_kind kind) {
    return kind == SWEEP_REAL || kind == SWEEP_ENDLESS ? COUNT_OF(bad_reals)
           : kind == SWEEP_HANDLE                      ? 4
           : kind == SWEEP_OPTIONAL_HANDLE             ? 3
                                                       : 1;
}

uint32_t sweep_spoil(int id, sweep_kind kind, const char *text) {
    if (sweep.tries > 1) {
        return sweep.arguments[sweep.victim].id == id ? sweep.way : 0;
    }
    assert_true(sweep.argument_count < COUNT_OF(sweep.arguments));
    sweep.arguments[sweep.argument_count++] = (argument){id, kind, text};
    return 0;
}

double sweep_real(uint32_t way, double good) {
    return way ? bad_reals[way - 1] : good;
}

#define SPOIL_HANDLE(type)                                                                         \
    pcz_##type sweep_##type(uint32_t way, pcz_##type good) {                                       \
        return (pcz_##type[]){good, sweep.stale.type, sweep.foreign.type, {UINT64_MAX}, {0}}[way]; \
    }
SPOIL_HANDLE(node)
SPOIL_HANDLE(zone)
SPOIL_HANDLE(portal)
SPOIL_HANDLE(light)

const char *sweep_long_name(void) {
    static char name[5000];
    return memset(name, 'x', sizeof name - 1);
}

/* The scene then takes their slots. */
static void make_stale_handles(fixture *f) {
    const doorway door = doorway_at(0, -1, 1);
    handles *old = &sweep.stale;
    old->node = add_node(f, (pcz_node_desc){0});
    old->zone = add_zone(f, (pcz_zone_desc){.carrier = old->node});
    old->portal =
        add_portal(f, (pcz_portal_desc){.zone = old->zone, .shape = doorway_shape(&door)});
    old->light = add_light(f, (pcz_light_desc){.node = old->node});
    assert_ok(f, pcz_node_destroy(f->world, old->node));
    assert_ok(f, pcz_world_update(f->world, NULL));
}

static uint64_t digest_of(const pcz_world *world) {
    return digest_pair(digest_settings(world), digest_outcome(world));
}

static void build_scene(fixture *f) {
    const pcz_allocator allocator = counting_allocator_api(&f->memory);
    fixture_reset(f);
    assert_ok(f, pcz_view_create(&allocator, &f->view));
    assert_ok(f, pcz_query_create(&allocator, &f->query));
    make_stale_handles(f);
    s = (sweep_scene){.h = build_hall(f)};
    s.node = add_cube(f, s.h.b, v3(0, 0, -5));
    s.child = add_node(f, (pcz_node_desc){.parent = s.node, .position = {1, 0, 0}});
    s.grandchild = add_node(f, (pcz_node_desc){.parent = s.child, .position = {0, 1, 0}});
    s.light = add_light(f, (pcz_light_desc){.node = s.node, .range = 3});
    const doorway front = doorway_at(0, 2, 3);
    const doorway back = doorway_reversed(front);
    s.half = add_portal(f, (pcz_portal_desc){.zone = s.h.a, .shape = doorway_shape(&front)});
    s.other_half = add_portal(f, (pcz_portal_desc){.zone = s.h.b, .shape = doorway_shape(&back)});
    s.mirror = add_portal(f, (pcz_portal_desc){.zone = s.h.d,
                                               .shape = doorway_shape(&front),
                                               .flags = PCZ_PORTAL_MIRROR});
    s.hill = add_hill(f, (pcz_zone_desc){0});
    assert_ok(f, pcz_zone_set_flags(f->world, s.h.c, PCZ_ZONE_UNLOADED));
    assert_ok(f, pcz_world_update(f->world, NULL));
    const pcz_chunks *chunks = NULL;
    look(f, s.hill, v3(1, 0, 5), AHEAD);
    assert_ok(f, pcz_view_chunks(f->view, f->world, NULL, &chunks));
    s.chunk = chunks->chunks[0];
    sweep.extras->build(f);
}

static void clear_scene(fixture *f) {
    sweep.extras->release();
    fixture_clear(f);
    assert_int_equal(f->memory.live_blocks, sweep.foreign_blocks);
}

void sweep_run(fixture *f, const sweep_extras *extras, void (*rows)(fixture *f)) {
    sweep.extras = extras;
    sweep.faults = 0;
    fixture_clear(f);
    build_scene(f);
    sweep.foreign = (handles){s.node, s.h.a, s.h.ab, s.light};
    sweep.digest = digest_of(f->world);
    extras->release();
    pcz_world *foreign = f->world;
    f->world = NULL;
    fixture_clear(f);
    sweep.foreign_blocks = f->memory.live_blocks;
    build_scene(f);
    rows(f);
    clear_scene(f);
    pcz_world_destroy(foreign);
    assert_int_equal(sweep.faults, 0);
}

void sweep_begin(const char *call, bool loud) {
    sweep.call = call;
    sweep.loud = loud;
    sweep.tries = sweep.argument_count = sweep.victim = sweep.way = 0;
}

bool sweep_next(fixture *f) {
    f->doing = sweep.call;
    clear_scene(f);
    build_scene(f);
    if (sweep.tries++ == 0) {
        return true;
    }
    assert_true(sweep.argument_count > 0);
    if (sweep.way++ == ways_to_spoil(sweep.arguments[sweep.victim].kind)) {
        sweep.victim++;
        sweep.way = 1;
    }
    return sweep.victim < sweep.argument_count;
}

static bool is_expected(sweep_kind kind, pcz_status status) {
    switch (kind) {
    case SWEEP_OPTIONAL:
        return status == PCZ_OK;
    case SWEEP_HANDLE:
    case SWEEP_OPTIONAL_HANDLE:
        return status == PCZ_ERROR_HANDLE;
    case SWEEP_ENDLESS:
        return status == PCZ_ERROR_ARGUMENT ||
               (status == PCZ_OK && !isnan(sweep_real(sweep.way, 0)));
    case SWEEP_CODE:
        return status == PCZ_ERROR_ARGUMENT || status == PCZ_ERROR_LIMIT;
    case SWEEP_NAME:
        return status != PCZ_OK && status != PCZ_ERROR_MEMORY;
    default:
        return status == PCZ_ERROR_ARGUMENT;
    }
}

static bool has_spoken(const fixture *f) {
    return *pcz_world_error(f->world) || *pcz_view_error(f->view) || *pcz_query_error(f->query) ||
           *s.error.message || sweep.extras->has_spoken();
}

static const char *find_fault(fixture *f, sweep_kind kind, pcz_status status) {
    if (!is_expected(kind, status)) {
        return "the wrong status";
    }
    if (status == PCZ_OK) {
        const bool sound = pcz_world_update(f->world, NULL) == PCZ_OK &&
                           pcz_world_validate(f->world, NULL) == PCZ_OK;
        return sound ? NULL : "a world that is not valid";
    }
    if (sweep.loud && kind != SWEEP_SELF && !has_spoken(f)) {
        return "no message";
    }
    return pcz_world_validate(f->world, NULL) == PCZ_OK && digest_of(f->world) == sweep.digest
               ? NULL
               : "a changed world";
}

/* A fault does not end the test, so that one run shows them all. */
void sweep_judge(fixture *f, pcz_status status) {
    if (sweep.tries == 1) {
        fixture_expect(f, status, PCZ_OK, sweep.call, __FILE__, __LINE__);
        assert_false(has_spoken(f));
        return;
    }
    const argument *victim = &sweep.arguments[sweep.victim];
    const char *fault = find_fault(f, victim->kind, status);
    if (fault) {
        print_message("# %.*s, with argument %u (%.40s) spoilt in way %u, gave \"%s\": %s\n",
                      (int)strcspn(sweep.call, "("), sweep.call, sweep.victim, victim->text,
                      sweep.way, pcz_status_text(status), fault);
        sweep.faults++;
    }
}
