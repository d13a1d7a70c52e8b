/* Two trees grow, from the nodes that are pulled inside and from those pulled outside. Where they
 * touch, flow is sent along them; nodes whose way is then full look for another parent. */
#include "zoning/min_cut.h"

#include "base/vec3.h"

#define FULL 1e-12

/* In place of the arc to a parent. */
#define IN_NO_TREE NONE
#define ROOT (NONE - 1)
#define ORPHAN (NONE - 2)

enum { STEPS_PER_ARC = 150 };

bool cut_begin(min_cut *cut, uint32_t node_count) {
    cut->nodes.count = cut->arcs.count = 0;
    cut->failed = !array_reserve(cut->allocator, &cut->nodes, node_count);
    while (!cut->failed && cut->nodes.count < node_count) {
        array_put(&cut->nodes,
                  (cut_node){.first_arc = NONE, .parent_arc = IN_NO_TREE, .next_active = NONE});
    }
    return !cut->failed;
}

static void add_arc(min_cut *cut, uint32_t from, uint32_t to, double room) {
    array_put(&cut->arcs, (cut_arc){room, to, cut->nodes.items[from].first_arc});
    cut->nodes.items[from].first_arc = cut->arcs.count - 1;
}

void cut_link(min_cut *cut, uint32_t a, uint32_t b, double cost) {
    cut->failed = cut->failed || !array_reserve(cut->allocator, &cut->arcs, 2);
    if (!cut->failed) {
        add_arc(cut, a, b, cost);
        add_arc(cut, b, a, cost);
    }
}

/* The last in the queue points at itself. */
static void activate(min_cut *cut, uint32_t index) {
    cut_node *nodes = cut->nodes.items;
    if (nodes[index].next_active == NONE) {
        *(cut->first_active == NONE ? &cut->first_active : &nodes[cut->last_active].next_active) =
            index;
        cut->last_active = nodes[index].next_active = index;
    }
}

static void orphan(min_cut *cut, uint32_t index) {
    cut_node *nodes = cut->nodes.items;
    nodes[index].parent_arc = ORPHAN;
    nodes[index].next_orphan = NONE;
    *(cut->first_orphan == NONE ? &cut->first_orphan : &nodes[cut->last_orphan].next_orphan) =
        index;
    cut->last_orphan = index;
}

/* Of an arc from a parent to its child and its twin, the one that flow takes in that tree. */
static uint32_t with_flow(uint32_t arc, bool outside) {
    return arc ^ outside;
}

/* Returns an arc from the inside tree to the outside one, or NONE. */
static uint32_t grow(min_cut *cut, uint32_t index) {
    const cut_node *node = &cut->nodes.items[index];
    const cut_arc *arcs = cut->arcs.items;
    for (uint32_t arc = node->first_arc; arc != NONE; arc = arcs[arc].next, cut->steps++) {
        cut_node *other = &cut->nodes.items[arcs[arc].to];
        if (arcs[with_flow(arc, node->outside)].room <= FULL) {
            continue;
        }
        const bool is_free = other->parent_arc == IN_NO_TREE;
        if (!is_free && other->outside != node->outside) {
            return with_flow(arc, node->outside);
        }
        if (is_free || (other->stamp <= node->stamp && other->depth > node->depth)) {
            other->outside = node->outside;
            other->parent_arc = arc ^ 1;
            other->stamp = node->stamp;
            other->depth = node->depth + 1;
        }
        if (is_free) {
            activate(cut, arcs[arc].to);
        }
    }
    return NONE;
}

static double room_to_root(min_cut *cut, uint32_t index) {
    double room = INFINITY;
    const cut_node *node = &cut->nodes.items[index];
    for (; node->parent_arc != ROOT; cut->steps++) {
        room = lesser(room, cut->arcs.items[with_flow(node->parent_arc ^ 1, node->outside)].room);
        node = &cut->nodes.items[cut->arcs.items[node->parent_arc].to];
    }
    return lesser(room, fabs(node->pull));
}

static bool fills(min_cut *cut, uint32_t arc, double flow) {
    cut->arcs.items[arc ^ 1].room += flow;
    return (cut->arcs.items[arc].room -= flow) <= FULL;
}

static void send_to_root(min_cut *cut, uint32_t index, double flow) {
    cut_node *nodes = cut->nodes.items;
    for (uint32_t arc; (arc = nodes[index].parent_arc) != ROOT; index = cut->arcs.items[arc].to) {
        if (fills(cut, with_flow(arc ^ 1, nodes[index].outside), flow)) {
            orphan(cut, index);
        }
    }
    nodes[index].pull += nodes[index].outside ? flow : -flow;
    if (fabs(nodes[index].pull) <= FULL) {
        orphan(cut, index);
    }
}

/* NONE if its way up ends at an orphan. Depths on the way are remembered until the next flow. */
static uint32_t depth_of(min_cut *cut, uint32_t index) {
    cut_node *nodes = cut->nodes.items;
    uint32_t depth = 0, at = index;
    for (; nodes[at].stamp != cut->stamp && nodes[at].parent_arc < ORPHAN; depth++, cut->steps++) {
        at = cut->arcs.items[nodes[at].parent_arc].to;
    }
    if (nodes[at].parent_arc == ORPHAN) {
        return NONE;
    }
    depth += nodes[at].parent_arc == ROOT ? 0 : nodes[at].depth;
    for (uint32_t left = depth; index != at; index = cut->arcs.items[nodes[index].parent_arc].to) {
        nodes[index].stamp = cut->stamp;
        nodes[index].depth = left--;
    }
    return depth;
}

static void adopt(min_cut *cut, uint32_t index) {
    cut_node *node = &cut->nodes.items[index];
    const cut_arc *arcs = cut->arcs.items;
    uint32_t best = IN_NO_TREE, least = NONE;
    for (uint32_t arc = node->first_arc; arc != NONE; arc = arcs[arc].next, cut->steps++) {
        const cut_node *other = &cut->nodes.items[arcs[arc].to];
        if (other->parent_arc != IN_NO_TREE && other->outside == node->outside &&
            arcs[with_flow(arc ^ 1, node->outside)].room > FULL) {
            const uint32_t depth = depth_of(cut, arcs[arc].to);
            best = depth < least ? arc : best;
            least = depth < least ? depth : least;
        }
    }
    node->parent_arc = best;
    if (best != IN_NO_TREE) {
        node->stamp = cut->stamp;
        node->depth = least + 1;
        return;
    }
    for (uint32_t arc = node->first_arc; arc != NONE; arc = arcs[arc].next) {
        const cut_node *other = &cut->nodes.items[arcs[arc].to];
        if (other->parent_arc == IN_NO_TREE || other->outside != node->outside) {
            continue;
        }
        if (arcs[with_flow(arc ^ 1, node->outside)].room > FULL) {
            activate(cut, arcs[arc].to);
        }
        if (other->parent_arc == (arc ^ 1)) {
            orphan(cut, arcs[arc].to);
        }
    }
}

static void send_across(min_cut *cut, uint32_t arc) {
    const uint32_t from = cut->arcs.items[arc ^ 1].to, to = cut->arcs.items[arc].to;
    const double flow =
        lesser(cut->arcs.items[arc].room, lesser(room_to_root(cut, from), room_to_root(cut, to)));
    fills(cut, arc, flow);
    send_to_root(cut, from, flow);
    send_to_root(cut, to, flow);
    cut->stamp++;
    while (cut->first_orphan != NONE) {
        const uint32_t index = cut->first_orphan;
        cut->first_orphan = cut->nodes.items[index].next_orphan;
        adopt(cut, index);
    }
}

bool cut_solve(min_cut *cut) {
    cut->first_active = cut->first_orphan = NONE;
    cut->steps = cut->stamp = 0;
    for (uint32_t i = 0; i < cut->nodes.count; i++) {
        cut_node *node = &cut->nodes.items[i];
        if (fabs(node->pull) > FULL) {
            node->parent_arc = ROOT;
            node->outside = node->pull < 0;
            activate(cut, i);
        }
    }
    const uint64_t most_steps = STEPS_PER_ARC * ((uint64_t)cut->arcs.count + 1000);
    while (cut->first_active != NONE && cut->steps < most_steps) {
        const uint32_t index = cut->first_active;
        cut_node *node = &cut->nodes.items[index];
        const uint32_t across = node->parent_arc == IN_NO_TREE ? NONE : grow(cut, index);
        if (across != NONE) {
            send_across(cut, across);
        } else {
            cut->first_active = node->next_active == index ? NONE : node->next_active;
            node->next_active = NONE;
        }
    }
    return !cut->failed;
}

bool cut_is_inside(const min_cut *cut, uint32_t node) {
    return cut->nodes.items[node].parent_arc != IN_NO_TREE && !cut->nodes.items[node].outside;
}

void cut_release(min_cut *cut) {
    array_release(cut->allocator, &cut->nodes);
    array_release(cut->allocator, &cut->arcs);
}
