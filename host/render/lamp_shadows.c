/* Lamps' shadows: six square maps round each, drawn when an object first needs them and kept for as
 * long as nothing in them changes. */
#include "base/vec3.h"
#include "render/passes.h"
#include "render/shadows.h"

/* These two are as in surface.frag. */
enum { SIDE = 256 };
#define ZOOM 0.98 /* so that a filter at the edge of a face stays within it */

void lamp_maps_bind(lamp_maps *all) {
    if (depth_target_bind(&all->target, GL_TEXTURE_2D_ARRAY, LAMP_TEXTURE_UNIT)) {
        glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT24, SIDE, SIDE, 6 * LAMP_MAP_COUNT,
                     0, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, NULL);
    }
    glActiveTexture(GL_TEXTURE0);
}

static uint64_t hash_with(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
    }
    return hash;
}

static uint64_t hash_of_casters(const pcz_renderer *renderer, pcz_vec3 origin, double reach) {
    uint64_t hash = hash_with(hash_with(1, &origin, sizeof origin), &reach, sizeof reach);
    for (uint32_t i = 0; i < renderer->casters.count; i++) {
        const drawable *item = &renderer->casters.items[i];
        hash = item->is_posed ? hash_with(hash, &renderer->picture_count, sizeof(uint64_t)) : hash;
        hash = hash_with(hash_with(hash, &item->mesh->key, sizeof item->mesh->key), &item->place,
                         sizeof item->place);
    }
    for (uint32_t i = 0; i < renderer->caster_chunks.count; i++) {
        const pcz_chunk *chunk = &renderer->caster_chunks.items[i];
        const uint64_t names[3] = {chunk->zone.bits, chunk->key, chunk->version};
        hash = hash_with(hash_with(hash, names, sizeof names), &chunk->to_world,
                         sizeof chunk->to_world);
    }
    for (uint32_t i = 0; i < renderer->portals.count; i++) {
        pcz_portal_place place = {0};
        pcz_portal_world_place(renderer->world, renderer->portals.items[i], &place);
        hash = hash_with(hash, place.corners, place.corner_count * sizeof *place.corners);
    }
    return hash;
}

static bool reaches_terrain(const pcz_renderer *renderer, pcz_light light) {
    uint32_t count = 0;
    pcz_light_zones(renderer->world, light, renderer->zones.items, renderer->zones.capacity,
                    &count);
    for (uint32_t i = 0; i < count && i < renderer->zones.capacity; i++) {
        if (pcz_zone_geometry_bounds(renderer->world, renderer->zones.items[i], &(pcz_box){0}) ==
            PCZ_OK) {
            return true;
        }
    }
    return false;
}

/* A lamp's own mesh is its shade or its bulb, and would put it out. */
static bool find_casters(const frame *picture, pcz_light light, pcz_vec3 origin, double reach) {
    pcz_renderer *renderer = picture->renderer;
    pcz_light_desc desc = {0};
    const pcz_hits *hits = NULL;
    pcz_light_get(renderer->world, light, &desc);
    renderer->casters.count = renderer->caster_chunks.count = 0;
    bool done = find_shut_doors(renderer, light) &&
                pcz_query_casters(renderer->query, renderer->world, light, 0, &hits) == PCZ_OK;
    for (uint32_t i = 0; done && i < hits->count + hits->echo_count; i++) {
        const pcz_echo *echo = i < hits->count ? NULL : &hits->echoes[i - hits->count];
        const pcz_node node = echo ? echo->object.node : hits->hits[i].node;
        done = node.bits == desc.node.bits || add_drawable(picture, node, echo, &renderer->casters);
    }
    const pcz_camera round_it = {
        .eye = origin, .aspect = 1, .z_near = -reach, .z_far = reach, .ortho_height = 2 * reach};
    return done &&
           (!reaches_terrain(renderer, light) ||
            find_casters_in(picture, &round_it, &(const pcz_visible *){NULL}) != PCZ_ERROR_MEMORY);
}

/* Face 2 * axis looks along that axis, and the next one against it. */
static picture_lens face_lens(pcz_vec3 origin, double reach, double nearest, int face) {
    const int axis = face / 2;
    const double sign = face % 2 ? -1 : 1;
    const double share = 1 / (1 - nearest);
    picture_lens made = {.eye = origin};
    made.to_clip[(axis + 1) % 3][0] = made.to_clip[(axis + 2) % 3][1] = (float)ZOOM;
    made.to_clip[axis][2] = (float)(sign * (2 * share - 1));
    made.to_clip[3][2] = (float)(-2 * share * nearest * reach);
    made.to_clip[axis][3] = (float)sign;
    return made;
}

static void fill_map(const frame *picture, uint32_t index, pcz_vec3 origin, double reach) {
    const depth_target *target = &picture->renderer->lamp_shadows.target;
    const GLuint before = depth_target_enter(target, SIDE);
    frame from_lamp = *picture;
    for (int face = 0; face < 6; face++) {
        glFramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, target->texture, 0,
                                  6 * (GLint)index + face);
        from_lamp.lens = face_lens(origin, reach, lamp_nearest(picture, reach), face);
        draw_casters(&from_lamp);
    }
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, before);
}

/* The light's own, or else the one that has gone longest unused. */
static uint32_t choose_map(const lamp_maps *all, pcz_light light) {
    uint32_t oldest = 0;
    for (uint32_t i = 0; i < LAMP_MAP_COUNT; i++) {
        if (all->maps[i].light.bits == light.bits) {
            return i;
        }
        oldest = all->maps[i].last_use < all->maps[oldest].last_use ? i : oldest;
    }
    return oldest;
}

bool lamp_map_for(const frame *picture, pcz_light light, pcz_vec3 origin, double reach,
                  uint32_t *out, bool *drew) {
    pcz_renderer *renderer = picture->renderer;
    *out = choose_map(&renderer->lamp_shadows, light);
    lamp_map *map = &renderer->lamp_shadows.maps[*out];
    map->last_use = ++renderer->lamp_shadows.uses;
    if (map->light.bits == light.bits && map->checked_in == renderer->picture_count) {
        return true;
    }
    if (!find_casters(picture, light, origin, reach)) {
        return false;
    }
    const uint64_t contents =
        hash_with(hash_of_casters(renderer, origin, reach), &picture->metre, sizeof picture->metre);
    if (contents != map->contents) {
        fill_map(picture, *out, origin, reach);
        *drew = true;
    }
    *map = (lamp_map){light, contents, renderer->picture_count, map->last_use};
    return true;
}
