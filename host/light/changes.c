/* Which lights must be traced again when portals and zones change. */
#include "light/lighting.h"
#include "light/shafts.h"
#include "world/frame.h"
#include "world/gates.h"
#include "world/light_paths.h"
#include "world/zone_lights.h"

/* A lamp in a doorway starts on both sides of it, however short its range. */
static bool may_meet(const light_record *light, const zone_light *entry, const pcz_box *box,
                     const pcz_box *doorway) {
    for (uint32_t at = entry->first_path; at != NONE; at = light->paths.items[at].next_in_zone) {
        const light_path *path = &light->paths.items[at];
        if (light_path_meets_box(light, path, box) ||
            (path->gate == NONE && box_holds(doorway, path->origin))) {
            return true;
        }
    }
    return false;
}

static void queue_near(pcz_world *world, const placed_portal *gate, const pcz_box *box,
                       bool only_merged) {
    for (uint32_t at = gate->first_shaft; at != NONE; at = world->lights.items[at].next) {
        if (!only_merged || world->lights.items[at].has_merged_paths) {
            pool_queue(&world->lights, at);
        }
    }
    const pcz_box near =
        box_is_unbounded(box) ? *box : box_grown(*box, vec_magnitude(vec_sub(box->max, box->min)));
    EACH_ZONE_LIGHT (&world->zones.items[gate->zone], &near, NULL, NULL, entry) {
        const light_record *light = &world->lights.items[entry->light];
        if (!(light->head.state & DIRTY) && light->sun == NONE &&
            (!only_merged || light->has_merged_paths) && may_meet(light, entry, box, &near)) {
            ref_queue(world, ref_make(REF_LIGHT, entry->light));
        }
    }
}

void lights_note_gate(pcz_world *world, const placed_portal *gate, const pcz_box *box) {
    queue_near(world, gate, box, false);
}

/* A merged path names no doors, so its share cannot be worked out when it is asked for. */
void lights_note_openness(pcz_world *world, const placed_portal *gate, const pcz_box *box) {
    queue_near(world, gate, box, true);
}

void lights_note_twin(pcz_world *world, const placed_portal *gate) {
    for (uint32_t at = gate->twin == NONE ? NONE : world->sides.items[gate->twin].first_gate;
         at != NONE; at = world->gates.items[at].next) {
        const pcz_box reach = gate_reach(&world->gates.items[at]);
        lights_note_gate(world, &world->gates.items[at], &reach);
    }
}

void lights_note_volume(pcz_world *world, const zone_record *zone) {
    for (uint32_t i = 0; world->lights.count > 0 && i < zone->gates.count; i++) {
        const placed_portal *gate = &world->gates.items[zone->gates.items[i].gate];
        lights_note_gate(world, gate, &zone->gates.items[i].box);
        lights_note_twin(world, gate);
    }
}

static bool follow_gates(pcz_world *world, const gate_list *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (!shafts_follow_gate(world, list->items[i].gate)) {
            return false;
        }
    }
    return true;
}

static bool set_sky(pcz_world *world, uint32_t index, bool has_sky) {
    zone_record *zone = &world->zones.items[index];
    if (has_sky && !zone->sky_place) {
        if (!array_push(&world->allocator, &world->skies, index)) {
            return false;
        }
        zone->sky_place = world->skies.count;
    } else if (!has_sky && zone->sky_place) {
        const uint32_t last = world->skies.items[--world->skies.count];
        world->skies.items[zone->sky_place - 1] = last;
        world->zones.items[last].sky_place = zone->sky_place;
        zone->sky_place = 0;
    }
    return follow_gates(world, &zone->gates) && follow_gates(world, &zone->warps);
}

bool lights_note_zone(pcz_world *world, uint32_t index) {
    const zone_record *zone = &world->zones.items[index];
    const bool is_alive = zone->head.state & ALIVE;
    for (uint32_t i = 0; !is_alive && i < zone->lights.count; i++) {
        ref_queue(world, ref_make(REF_LIGHT, zone->lights.items[i].light));
    }
    if (is_alive
            ? !((zone->flags ^ zone->set.flags) & PCZ_ZONE_SKY) && (zone->head.state & PUBLISHED)
            : !zone->sky_place) {
        return true;
    }
    const bool has_sky = is_alive && (zone->set.flags & PCZ_ZONE_SKY);
    const bool was_changed = is_alive && (zone->head.state & PUBLISHED);
    for (uint32_t i = 0; (has_sky || was_changed || !is_alive) && i < world->suns.count; i++) {
        sun_record *sun = &world->suns.items[i];
        ref_queue(world, ref_make(REF_LIGHT, sun->light));
        /* Shafts stop at sky zones, so all are traced again, which a zero direction forces. */
        sun->direction = was_changed ? vec_splat(0) : sun->direction;
    }
    return set_sky(world, index, has_sky);
}
