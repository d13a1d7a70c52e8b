#include "occlusion/blockers.h"

#include "world/handle.h"

HANDLE_FUNCTIONS(blocker, pcz_blocker, blockers, "blocker")

static pcz_status check_desc(const pcz_blocker_desc *desc, pcz_error *error) {
    CHECK_RESERVED(desc, error);
    if (desc->triangle_count > PCZ_MAX_BLOCKER_TRIANGLES ||
        desc->vertex_count > PCZ_MAX_BLOCKER_VERTICES) {
        return FAIL(error, PCZ_ERROR_LIMIT,
                    "the blocker has %u triangles and %u vertices; the limits are %u and %u",
                    desc->triangle_count, desc->vertex_count, PCZ_MAX_BLOCKER_TRIANGLES,
                    PCZ_MAX_BLOCKER_VERTICES);
    }
    if (!desc->positions || !desc->indices || desc->triangle_count == 0) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "a blocker needs positions, indices and a triangle");
    }
    if (desc->stride != 0 && desc->stride < 3 * sizeof(float)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "the blocker's stride is %u bytes, which is less than one position",
                    desc->stride);
    }
    if (desc->two_sided_count > desc->triangle_count) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "%u of the blocker's %u triangles are two-sided",
                    desc->two_sided_count, desc->triangle_count);
    }
    return blocker_mesh_check(desc, error);
}

pcz_status pcz_blocker_create(pcz_world *world, const pcz_blocker_desc *desc, pcz_blocker *out) {
    if (!world || !desc) {
        return FAIL(error_of(world), PCZ_ERROR_ARGUMENT, "the blocker's descriptor is null");
    }
    TRY(check_desc(desc, &world->error));
    blocker_mesh *mesh = pool_reserve(&world->allocator, &world->blockers, 1)
                             ? blocker_mesh_create(&world->allocator, desc)
                             : NULL;
    if (!mesh) {
        return FAIL_MEMORY(&world->error);
    }
    const uint32_t index = pool_take(&world->blockers);
    world->blockers.items[index] =
        (blocker_record){.head = pool_born(&world->blockers, index), .mesh = mesh};
    if (out) {
        *out = blocker_handle(world, index);
    }
    return PCZ_OK;
}

/* No view can know of a blocker that no node has, so it need not wait for an update. */
static void free_if_unused(pcz_world *world, uint32_t index) {
    blocker_record *blocker = &world->blockers.items[index];
    if (blocker->released && blocker->users == 0) {
        blocker_mesh_destroy(&world->allocator, blocker->mesh);
        blocker->mesh = NULL;
        pool_kill(&world->blockers, index);
        pool_lists_recycle(&world->blockers.lists, &blocker->head);
    }
}

pcz_status pcz_blocker_release(pcz_world *world, pcz_blocker handle) {
    uint32_t index;
    TRY(blocker_resolve(world, handle, &index, error_of(world)));
    world->blockers.items[index].released = true;
    free_if_unused(world, index);
    return PCZ_OK;
}

static void assign(pcz_world *world, uint32_t *field, uint32_t blocker) {
    const uint32_t before = *field;
    *field = blocker;
    if (blocker) {
        world->blockers.items[blocker - 1].users++;
    }
    if (before) {
        world->blockers.items[before - 1].users--;
        free_if_unused(world, before - 1);
    }
}

/* Null if memory ran out. */
static node_role *edit_role(pcz_world *world, uint32_t index) {
    role_table *roles = &world->roles;
    if (!array_fit_zeroed(&world->allocator, &roles->by_node, index + 1) ||
        !array_reserve(&world->allocator, &roles->edited, 1)) {
        return NULL;
    }
    node_role *role = &roles->by_node.items[index];
    if (!role->edited) {
        role->edited = true;
        array_put(&roles->edited, index);
    }
    return role;
}

pcz_status pcz_node_set_blocker(pcz_world *world, pcz_node node, pcz_blocker handle) {
    uint32_t index;
    uint32_t blocker;
    TRY(node_resolve(world, node, &index, error_of(world)));
    TRY(blocker_resolve_optional(world, handle, &blocker, &world->error));
    node_role *role = edit_role(world, index);
    if (!role) {
        return FAIL_MEMORY(&world->error);
    }
    assign(world, &role->set_blocker, blocker == NONE ? 0 : blocker + 1);
    return PCZ_OK;
}

pcz_status pcz_node_set_exempt(pcz_world *world, pcz_node node, bool exempt) {
    uint32_t index;
    TRY(node_resolve(world, node, &index, error_of(world)));
    role_table *roles = &world->roles;
    node_role *role = id_set_reserve(&world->allocator, &roles->exempt, roles->edited.count + 1)
                          ? edit_role(world, index)
                          : NULL;
    if (!role) {
        return FAIL_MEMORY(&world->error);
    }
    role->set_exempt = exempt;
    return PCZ_OK;
}

pcz_status pcz_node_get_occlusion(const pcz_world *world, pcz_node node, pcz_node_occlusion *out) {
    uint32_t index;
    TRY(out ? node_resolve(world, node, &index, NULL) : PCZ_ERROR_ARGUMENT);
    const node_role role = role_of(world, index);
    *out = (pcz_node_occlusion){
        .blocker = blocker_handle(world, role.set_blocker ? role.set_blocker - 1 : NONE),
        .exempt = role.set_exempt};
    return PCZ_OK;
}

static void publish(pcz_world *world, uint32_t index) {
    role_table *roles = &world->roles;
    node_role *role = &roles->by_node.items[index];
    roles->blocking_count += (uint32_t)((role->set_blocker != 0) - (role->blocker != 0));
    assign(world, &role->blocker, role->set_blocker);
    if (role->set_exempt) {
        (void)id_set_add(&world->allocator, &roles->exempt, index);
    } else if (role->exempt) {
        id_set_remove(&roles->exempt, index);
    }
    role->exempt = role->set_exempt;
    role->edited = false;
}

void blockers_update(pcz_world *world) {
    role_table *roles = &world->roles;
    if (roles->by_node.count == 0) {
        return;
    }
    const pool_lists *nodes = &world->nodes.lists;
    for (uint32_t i = nodes->reusable; i < nodes->vacant.count; i++) {
        const uint32_t destroyed = nodes->vacant.items[i];
        if (destroyed < roles->by_node.count) {
            assign(world, &roles->by_node.items[destroyed].set_blocker, 0);
            roles->by_node.items[destroyed].set_exempt = false;
            publish(world, destroyed);
        }
    }
    for (uint32_t i = 0; i < roles->edited.count; i++) {
        publish(world, roles->edited.items[i]);
    }
    roles->edited.count = 0;
}

void blockers_release(pcz_world *world) {
    const pcz_allocator *allocator = &world->allocator;
    for (uint32_t i = 0; i < world->blockers.count; i++) {
        blocker_mesh_destroy(allocator, world->blockers.items[i].mesh);
    }
    pool_release(allocator, &world->blockers);
    array_release(allocator, &world->roles.by_node);
    array_release(allocator, &world->roles.edited);
    id_set_release(allocator, &world->roles.exempt);
}
