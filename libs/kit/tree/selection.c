/* Choosing what one view draws. Each ancestor is worked out once a run, however many share it. */
#include "base/box.h"
#include "kit/tree/tree.h"

typedef struct verdict {
    uint64_t run, overridden_in;
    pcz_node_state state;
    bool chooses;
    pcz_node chosen;
} verdict;

struct pcz_selection {
    pcz_allocator allocator;
    uint64_t run;
    ARRAY(verdict) verdicts;
    ARRAY(pcz_node) chain, below;
    bool out_of_memory;
    ARRAY(pcz_shown_object) shown;
    pcz_shown answer;
    pcz_error error;
};

pcz_status pcz_selection_create(const pcz_allocator *allocator, pcz_selection **out) {
    TRY(out && memory_allocator_is_whole(allocator) ? PCZ_OK : PCZ_ERROR_ARGUMENT);
    const pcz_selection made = {.allocator = memory_allocator_or_default(allocator)};
    *out = memory_copy(&made.allocator, &made, sizeof made);
    return *out ? PCZ_OK : PCZ_ERROR_MEMORY;
}

void pcz_selection_destroy(pcz_selection *selection) {
    if (!selection) {
        return;
    }
    const pcz_allocator allocator = selection->allocator;
    array_release(&allocator, &selection->verdicts);
    array_release(&allocator, &selection->chain);
    array_release(&allocator, &selection->below);
    array_release(&allocator, &selection->shown);
    memory_release(&allocator, selection, sizeof *selection);
}

const char *pcz_selection_error(const pcz_selection *selection) {
    return selection ? selection->error.message : "the selection is null";
}

/* To the nearest bounds of all that is under a node, so that each level is judged alike; or if
 * there are none, to the node. Negative if memory ran out. */
static double distance_to_subtree(pcz_selection *selection, const pcz_world *world, pcz_node root,
                                  pcz_vec3 eye) {
    double least = INFINITY;
    selection->below.count = 0;
    for (pcz_node node = root; least > 0; node = selection->below.items[--selection->below.count]) {
        pcz_box box;
        if (pcz_node_world_bounds(world, node, &box) == PCZ_OK && !vec_equal(box.min, box.max)) {
            least = lesser(least, box_distance2(&box, eye));
        }
        uint32_t count = 0;
        pcz_node_children(world, node, NULL, 0, &count);
        if (!array_reserve(&selection->allocator, &selection->below, count + 1)) {
            return -1;
        }
        pcz_node_children(world, node, selection->below.items + selection->below.count, count,
                          &count);
        selection->below.count += count;
        if (selection->below.count == 0) {
            break;
        }
    }
    pcz_transform pose = {.origin = eye};
    pcz_node_world_transform(world, root, &pose);
    return isinf(least) ? vec_distance(pose.origin, eye) : sqrt(least);
}

static pcz_node level_for(pcz_selection *selection, const pcz_tree *tree, const tree_entry *entry,
                          const pcz_selection_desc *desc) {
    const bool is_switch = isinf(entry->levels[0].distance);
    const double distance =
        is_switch ? 0
                  : distance_to_subtree(selection, tree->world, entry->node, desc->eye) *
                        (desc->distance_scale > 0 ? desc->distance_scale : 1);
    selection->out_of_memory = selection->out_of_memory || distance < 0;
    for (uint32_t i = 0; i < entry->level_count; i++) {
        if (distance <= entry->levels[i].distance) {
            return entry->levels[i].child;
        }
    }
    return (pcz_node){0};
}

/* `above` is null for a root. */
static void judge(pcz_selection *selection, const pcz_tree *tree, const pcz_selection_desc *desc,
                  pcz_node node, const verdict *above) {
    verdict *own = &selection->verdicts.items[PCZ_SLOT(node)];
    const tree_entry *entry = tree_find(tree, node);
    own->run = selection->run;
    own->state = entry ? entry->state : (pcz_node_state){0};
    if (above) {
        own->state = state_inherit(above->state, own->state);
        own->state.hidden =
            own->state.hidden || (above->chooses && above->chosen.bits != node.bits);
    }
    if (own->overridden_in != selection->run) {
        own->chooses = entry && entry->level_count > 0;
        own->chosen = own->chooses ? level_for(selection, tree, entry, desc) : (pcz_node){0};
    }
}

static pcz_status find_verdict(pcz_selection *selection, const pcz_tree *tree, pcz_node node,
                               pcz_node *parent, verdict **out) {
    pcz_node_desc desc;
    if (pcz_node_get(tree->world, node, &desc) != PCZ_OK) {
        return FAIL(&selection->error, PCZ_ERROR_HANDLE,
                    "a node is null, stale, or from another world");
    }
    *parent = desc.parent;
    *out = slots_at(&selection->allocator, &selection->verdicts, node);
    return *out ? PCZ_OK : FAIL_MEMORY(&selection->error);
}

static pcz_status judge_with_ancestors(pcz_selection *selection, const pcz_tree *tree,
                                       const pcz_selection_desc *desc, pcz_node node) {
    selection->chain.count = 0;
    pcz_node at = node;
    do {
        verdict *known;
        pcz_node parent;
        TRY(find_verdict(selection, tree, at, &parent, &known));
        if (known->run == selection->run) {
            break;
        }
        TRY(array_push(&selection->allocator, &selection->chain, at)
                ? PCZ_OK
                : FAIL_MEMORY(&selection->error));
        at = parent;
    } while (at.bits);
    while (selection->chain.count > 0) {
        const pcz_node next = selection->chain.items[--selection->chain.count];
        judge(selection, tree, desc, next,
              at.bits ? &selection->verdicts.items[PCZ_SLOT(at)] : NULL);
        at = next;
    }
    return selection->out_of_memory ? FAIL_MEMORY(&selection->error) : PCZ_OK;
}

static pcz_status begin(pcz_selection *selection, const pcz_tree *tree,
                        const pcz_selection_desc *desc) {
    pcz_error *error = &selection->error;
    CHECK_RESERVED(desc, error);
    if ((desc->object_count && !desc->objects) || (desc->choice_count && !desc->choices) ||
        !vec_is_valid(desc->eye) || !is_coordinate(desc->distance_scale) ||
        desc->distance_scale < 0) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "a list is counted but null, the scale is negative, or it or the "
                    "eye " NOT_A_COORDINATE);
    }
    selection->run++;
    selection->out_of_memory = false;
    selection->shown.count = 0;
    for (uint32_t i = 0; i < desc->choice_count; i++) {
        verdict *known;
        pcz_node parent;
        const pcz_switch_choice choice = desc->choices[i];
        TRY(choice.child.bits ? find_verdict(selection, tree, choice.child, &parent, &known)
                              : PCZ_OK);
        TRY(find_verdict(selection, tree, choice.node, &parent, &known));
        *known =
            (verdict){.overridden_in = selection->run, .chooses = true, .chosen = choice.child};
    }
    return array_reserve(&selection->allocator, &selection->shown, desc->object_count)
               ? PCZ_OK
               : FAIL_MEMORY(error);
}

pcz_status pcz_selection_run(pcz_selection *selection, const pcz_tree *tree,
                             const pcz_selection_desc *desc, const pcz_shown **out) {
    if (!selection || !tree || !desc || !out) {
        return FAIL(selection ? &selection->error : NULL, PCZ_ERROR_ARGUMENT,
                    "the tree, the descriptor or the place for the answer is null");
    }
    TRY(begin(selection, tree, desc));
    for (uint32_t i = 0; i < desc->object_count; i++) {
        const pcz_object object = desc->objects[i];
        const pcz_status status = judge_with_ancestors(selection, tree, desc, object.node);
        if (status == PCZ_ERROR_HANDLE) {
            continue;
        }
        TRY(status);
        const pcz_node_state state =
            state_inherit((pcz_node_state){.layers = desc->layers},
                          selection->verdicts.items[PCZ_SLOT(object.node)].state);
        if (!state.hidden) {
            array_put(&selection->shown, (pcz_shown_object){object, state.material});
        }
    }
    selection->answer = (pcz_shown){selection->shown.items, selection->shown.count};
    *out = &selection->answer;
    return PCZ_OK;
}
