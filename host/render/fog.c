#include "render/fog.h"

#include "base/vec3.h"
#include "render/lens.h"

bool fog_is_in(const pcz_world *world, const pcz_visible *visible) {
    for (uint32_t i = 0; i < visible->zone_count; i++) {
        pcz_zone_desc zone;
        if (pcz_zone_get(world, visible->zones[i].zone, &zone) == PCZ_OK &&
            zone.air.fog_density > 0) {
            return true;
        }
    }
    return false;
}

void fog_find_banks(const pcz_world *world, const pcz_visible *visible, pcz_vec3 eye,
                    fog_banks *out) {
    out->count = 0;
    out->in_sight = visible;
    for (uint32_t i = 0; i < visible->zone_count && out->count < MAX_FOG_BANKS; i++) {
        const pcz_zone handle = visible->zones[i].zone;
        pcz_zone_desc zone;
        pcz_box box;
        if (pcz_zone_get(world, handle, &zone) == PCZ_OK && zone.air.fog_density > 0 &&
            pcz_zone_bounds(world, handle, &box) == PCZ_OK &&
            vec_is_valid(vec_sub(box.max, box.min))) {
            vec4 *bank = out->banks[out->count];
            to_floats(vec_sub(box.min, eye), bank[0]);
            to_floats(vec_sub(box.max, eye), bank[1]);
            to_floats(zone.air.fog_color, bank[2]);
            bank[2][3] = (float)zone.air.fog_density;
            const pcz_rect rect = visible->zones[i].scissor;
            glm_vec4_copy((vec4){rect.min_x, rect.min_y, rect.max_x, rect.max_y}, bank[3]);
            out->zones[out->count++] = handle;
        }
    }
}

void fog_send_banks(const fog_banks *fog, GLuint program) {
    uniform_int(program, "fog_bank_count", (int)fog->count);
    uniform_vec4s(program, "fog_banks", fog->banks[0][0], 4 * fog->count);
}

void fog_send_own(const fog_banks *fog, GLuint program, pcz_zone home, const pcz_air *air) {
    vec4 own = {0};
    for (uint32_t i = 0; air->fog_density > 0 && fog->in_sight && i < fog->in_sight->zone_count;
         i++) {
        own[3] = fog->in_sight->zones[i].zone.bits == home.bits ? (float)air->fog_density : own[3];
    }
    to_floats(air->fog_color, own);
    for (uint32_t i = 0; i < fog->count; i++) {
        own[3] = fog->zones[i].bits == home.bits ? 0 : own[3];
    }
    uniform_vec4s(program, "fog", own, 1);
}
