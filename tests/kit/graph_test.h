/* A test in one world that also gets a graph, whose memory is accounted for. */
#ifndef TESTS_KIT_GRAPH_TEST_H
#define TESTS_KIT_GRAPH_TEST_H

#include "support/scenes.h"

#include <pcz/kit/graph.h>

#define GRAPH_TEST(name)                                                                           \
    static void name##_with(fixture *f, pcz_graph *graph);                                         \
    ONE_WORLD_TEST(name) {                                                                         \
        const pcz_allocator allocator = pcz_world_allocator(f->world);                             \
        pcz_graph *graph = NULL;                                                                   \
        assert_ok(f, pcz_graph_create(&allocator, &graph));                                        \
        name##_with(f, graph);                                                                     \
        pcz_graph_destroy(graph);                                                                  \
    }                                                                                              \
    static void name##_with(fixture *f, pcz_graph *graph)

static inline pcz_spot spot_at(double x, double y, double z) {
    return (pcz_spot){.position = {x, y, z}};
}

static inline bool set_has(const pcz_zone_set *set, pcz_zone zone) {
    for (uint32_t i = 0; i < set->count; i++) {
        if (set->zones[i].bits == zone.bits) {
            return true;
        }
    }
    return false;
}

/* In the hall: what goes along -Z into (3, 0, 3) comes out along -Z from (3, 0, -22). */
static inline pcz_portal add_shortcut(fixture *f, const hall *h) {
    const doorway in = doorway_at(3, 2, 4);
    const doorway out = doorway_reversed(doorway_at(-22, 2, 4));
    const pcz_portal entry =
        add_portal(f, (pcz_portal_desc){.zone = h->a, .shape = doorway_shape(&in)});
    const pcz_portal exit =
        add_portal(f, (pcz_portal_desc){.zone = h->d, .shape = doorway_shape(&out)});
    assert_ok(f, pcz_portal_link_warp(f->world, entry, exit));
    return entry;
}

#endif
