/* Making, editing, reading and destroying lights. */
#include "light/lighting.h"
#include "world/rig.h"

#define MAX_LIGHTS (1u << 24)
#define DARK 1e-30

static bool is_amount(double value) {
    return value >= 0 && is_coordinate(value);
}

static pcz_status read_desc(const pcz_light_desc *desc, pcz_light_desc *out, pcz_error *error) {
    if (!desc) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "the light descriptor is null");
    }
    CHECK_RESERVED(desc, error);
    *out = *desc;
    out->color = vec_is_zero(desc->color) ? vec_splat(1) : desc->color;
    out->strength = desc->strength == 0 ? 1 : desc->strength;
    out->range = desc->range >= PCZ_ENDLESS ? 0 : desc->range;
    out->outer_angle = desc->outer_angle == 0 ? PI / 4 : desc->outer_angle;
    if (out->kind > PCZ_LIGHT_SUN) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "%u is not a kind of light", out->kind);
    }
    if (out->mobility > PCZ_MOBILITY_STATIC) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "%u is not a light's mobility", out->mobility);
    }
    if (!is_amount(out->color.x) || !is_amount(out->color.y) || !is_amount(out->color.z) ||
        !is_amount(out->strength) || !is_amount(out->range)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "a light's colour, strength and range must be from 0 to 1e15, unless the range "
                    "is endless");
    }
    /* A right angle that has been through a float is a little over. */
    if (!(out->inner_angle >= 0 && out->inner_angle <= out->outer_angle &&
          out->outer_angle <= PI / 2 + 1e-6)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "a light's angles are %g and %g; they must rise from 0 to at most pi/2",
                    out->inner_angle, out->outer_angle);
    }
    return PCZ_OK;
}

pcz_status pcz_light_create(pcz_world *world, const pcz_light_desc *desc, pcz_light *out) {
    light_record light = {.gate = NONE, .sun = NONE};
    TRY(read_desc(desc, &light.desc, error_of(world)));
    TRY(node_resolve(world, desc->node, &light.node, error_of(world)));
    if (world->lights.count - world->lights.lists.reusable >= MAX_LIGHTS) {
        return FAIL(&world->error, PCZ_ERROR_LIMIT, "a world holds at most %u lights", MAX_LIGHTS);
    }
    if (!rig_reserve_attachments(world, light.node, 1) ||
        !pool_reserve(&world->allocator, &world->lights, 1)) {
        return FAIL_MEMORY(&world->error);
    }
    const uint32_t index = pool_take(&world->lights);
    light.head = pool_born(&world->lights, index);
    light.owner = index;
    world->lights.items[index] = light;
    rig_attach(world, light.node, ref_make(REF_LIGHT, index));
    pool_queue(&world->lights, index);
    if (out) {
        *out = light_handle(world, index);
    }
    return PCZ_OK;
}

void light_kill(pcz_world *world, uint32_t index) {
    pool_kill(&world->lights, index);
    pool_queue(&world->lights, index);
    rig_detach(world, world->lights.items[index].node, ref_make(REF_LIGHT, index));
}

pcz_status pcz_light_destroy(pcz_world *world, pcz_light handle) {
    uint32_t index;
    TRY(light_resolve(world, handle, &index, error_of(world)));
    light_kill(world, index);
    return PCZ_OK;
}

pcz_status pcz_light_get(const pcz_world *world, pcz_light handle, pcz_light_desc *out) {
    uint32_t index;
    TRY(out ? light_resolve(world, handle, &index, NULL) : PCZ_ERROR_ARGUMENT);
    *out = world->lights.items[index].desc;
    return PCZ_OK;
}

static bool same_reach(const pcz_light_desc *a, const pcz_light_desc *b) {
    return a->kind == b->kind && a->range == b->range && a->outer_angle == b->outer_angle;
}

static pcz_status check_promise(const pcz_light_desc *now, const pcz_light_desc *next,
                                pcz_error *error) {
    if (now->mobility == PCZ_MOBILITY_MOVING || next->mobility != now->mobility) {
        return PCZ_OK;
    }
    const bool adjusted = !vec_equal(now->color, next->color) || now->strength != next->strength;
    if (!same_reach(now, next) || now->inner_angle != next->inner_angle ||
        (adjusted && now->mobility == PCZ_MOBILITY_STATIC)) {
        return FAIL(
            error, PCZ_ERROR_ARGUMENT, "the light with id %llu is %s; change its mobility too",
            (unsigned long long)now->id,
            now->mobility == PCZ_MOBILITY_STATIC ? "static"
                                                 : "adjustable only in colour and strength");
    }
    return PCZ_OK;
}

pcz_status pcz_light_set(pcz_world *world, pcz_light handle, const pcz_light_desc *desc) {
    uint32_t index;
    pcz_light_desc next;
    TRY(light_resolve(world, handle, &index, error_of(world)));
    TRY(read_desc(desc, &next, &world->error));
    pcz_light_desc *now = &world->lights.items[index].desc;
    TRY(node_resolve_optional(world, next.node, &(uint32_t){0}, &world->error));
    if (next.node.bits && next.node.bits != now->node.bits) {
        return FAIL(&world->error, PCZ_ERROR_ARGUMENT, "a light cannot change its node");
    }
    TRY(check_promise(now, &next, &world->error));
    if (!same_reach(now, &next)) {
        pool_queue(&world->lights, index);
    }
    next.node = now->node;
    *now = next;
    return PCZ_OK;
}

pcz_status pcz_light_set_color(pcz_world *world, pcz_light handle, pcz_vec3 color,
                               double strength) {
    uint32_t index;
    TRY(light_resolve(world, handle, &index, error_of(world)));
    pcz_light_desc desc = world->lights.items[index].desc;
    desc.color = vec_is_zero(color) ? vec_splat(DARK) : color;
    desc.strength = strength == 0 ? DARK : strength;
    return pcz_light_set(world, handle, &desc);
}
