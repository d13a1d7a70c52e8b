#include "light/shafts.h"

#include "world/frame.h"
#include "world/gates.h"

static uint32_t lowest_bit(uint32_t value) {
    return value & (0 - value);
}

static void set_path_count(sun_record *sun, uint32_t place, uint32_t count) {
    const uint32_t change =
        count - sun->shafts.items[place].path_count; /* wraps round to subtract */
    sun->shafts.items[place].path_count = count;
    for (uint32_t at = place + 1; change && at <= sun->shafts.count; at += lowest_bit(at)) {
        sun->shafts.items[at - 1].path_sum += change;
    }
}

static sun_record *sun_of(const pcz_world *world, const light_record *shaft) {
    return &world->suns.items[world->lights.items[shaft->owner].sun];
}

void shaft_count_paths(pcz_world *world, const light_record *shaft) {
    set_path_count(sun_of(world, shaft), shaft->place,
                   shaft->paths.count ? shaft->paths.count - 1 : 0);
}

const light_record *light_find_path(const pcz_world *world, const light_record *light,
                                    uint32_t *number) {
    if (*number < light->paths.count || light->sun == NONE) {
        return *number < light->paths.count ? light : NULL;
    }
    const sun_record *sun = &world->suns.items[light->sun];
    *number -= light->paths.count;
    uint32_t place = 0;
    for (uint32_t step = 1u << 30; step > 0; step /= 2) {
        if (place + step <= sun->shafts.count &&
            sun->shafts.items[place + step - 1].path_sum <= *number) {
            place += step;
            *number -= sun->shafts.items[place - 1].path_sum;
        }
    }
    ++*number;
    return place < sun->shafts.count ? light_part(world, light, place + 1) : NULL;
}

static bool add_shaft(pcz_world *world, sun_record *sun, uint32_t gate_index) {
    placed_portal *gate = &world->gates.items[gate_index];
    for (uint32_t at = gate->first_shaft; at != NONE; at = world->lights.items[at].next) {
        if (world->lights.items[at].owner == sun->light) {
            return true;
        }
    }
    if (!array_reserve(&world->allocator, &sun->shafts, 1) ||
        !pool_reserve(&world->allocator, &world->lights, 1)) {
        return false;
    }
    const uint32_t index = pool_take(&world->lights);
    world->lights.items[index] = (light_record){.head = pool_born(&world->lights, index),
                                                .node = world->lights.items[sun->light].node,
                                                .owner = sun->light,
                                                .gate = gate_index,
                                                .exact = true,
                                                .sun = NONE,
                                                .place = sun->shafts.count,
                                                .next = gate->first_shaft};
    gate->first_shaft = index;
    sun_shaft added = {.light = index};
    for (uint32_t span = 1; span < lowest_bit(sun->shafts.count + 1); span *= 2) {
        added.path_sum += sun->shafts.items[sun->shafts.count - span].path_sum;
    }
    array_put(&sun->shafts, added);
    pool_queue(&world->lights, index);
    return true;
}

static void drop_shaft(pcz_world *world, uint32_t index) {
    const light_record *shaft = &world->lights.items[index];
    uint32_t *link = &world->gates.items[shaft->gate].first_shaft;
    while (*link != index) {
        link = &world->lights.items[*link].next;
    }
    *link = shaft->next;

    sun_record *sun = sun_of(world, shaft);
    const sun_shaft last = sun->shafts.items[sun->shafts.count - 1];
    set_path_count(sun, shaft->place, last.path_count);
    sun->shafts.items[shaft->place].light = last.light;
    world->lights.items[last.light].place = shaft->place;
    sun->shafts.count--;
    pool_kill(&world->lights, index);
    pool_queue(&world->lights, index);
}

void shafts_drop_gate(pcz_world *world, placed_portal *gate) {
    while (gate->first_shaft != NONE) {
        drop_shaft(world, gate->first_shaft);
    }
}

bool shafts_follow_gate(pcz_world *world, uint32_t gate_index) {
    placed_portal *gate = &world->gates.items[gate_index];
    if (gate->anti || !world->zones.items[gate->zone].sky_place) {
        shafts_drop_gate(world, gate);
        return true;
    }
    for (uint32_t i = 0; i < world->suns.count; i++) {
        if (!add_shaft(world, &world->suns.items[i], gate_index)) {
            return false;
        }
    }
    return true;
}

static void drop_sun(pcz_world *world, light_record *light) {
    sun_record *sun = &world->suns.items[light->sun];
    while (sun->shafts.count > 0) {
        drop_shaft(world, sun->shafts.items[sun->shafts.count - 1].light);
    }
    array_release(&world->allocator, &sun->shafts);
    *sun = world->suns.items[--world->suns.count];
    world->lights.items[sun->light].sun = light->sun;
    light->sun = NONE;
}

static bool add_shafts(pcz_world *world, sun_record *sun, const gate_list *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (!add_shaft(world, sun, list->items[i].gate)) {
            return false;
        }
    }
    return true;
}

bool shafts_follow_sun(pcz_world *world, uint32_t index) {
    light_record *light = &world->lights.items[index];
    if (!(light->head.state & ALIVE) || light->desc.kind != PCZ_LIGHT_SUN) {
        if (light->sun != NONE) {
            drop_sun(world, light);
        }
        return true;
    }
    if (light->sun == NONE) {
        if (!array_push(&world->allocator, &world->suns, (sun_record){.light = index})) {
            return false;
        }
        light->sun = world->suns.count - 1;
    }
    sun_record *sun = &world->suns.items[light->sun];
    const pcz_vec3 direction = node_to_world(world, light->node).z;
    const uint32_t frame = rig_of(world, light->node)->frame;
    if (frame == sun->frame && vec_equal(direction, sun->direction)) {
        return true;
    }
    for (uint32_t i = 0; i < world->skies.count; i++) {
        const zone_record *sky = &world->zones.items[world->skies.items[i]];
        if (!add_shafts(world, sun, &sky->gates) || !add_shafts(world, sun, &sky->warps)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < sun->shafts.count; i++) {
        pool_queue(&world->lights, sun->shafts.items[i].light);
    }
    sun->frame = frame;
    sun->direction = direction;
    return true;
}
