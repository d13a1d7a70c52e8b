/* Fog fills a zone's bounds where the zone is seen, so that it thickens only the part of a line of
 * sight that is in them. That of a zone with none, or past the limit, lies on the zone's own
 * objects all the way. */
#ifndef PCZ_RENDER_FOG_H
#define PCZ_RENDER_FOG_H

#include "render/program.h"

#include <pcz/pcz.h>

#include <cglm/cglm.h>

enum { MAX_FOG_BANKS = 8 /* in one view, as in surface.frag */ };

typedef struct fog_banks {
    vec4 banks[MAX_FOG_BANKS][4]; /* as surface.frag has them */
    pcz_zone zones[MAX_FOG_BANKS];
    uint32_t count;
    const pcz_visible *in_sight; /* null if there is no fog */
} fog_banks;

bool fog_is_in(const pcz_world *world, const pcz_visible *visible);
void fog_find_banks(const pcz_world *world, const pcz_visible *visible, pcz_vec3 eye,
                    fog_banks *out);

/* These set uniforms of the surface program, which is in use: for a view, and for an object. */
void fog_send_banks(const fog_banks *fog, GLuint program);
void fog_send_own(const fog_banks *fog, GLuint program, pcz_zone home, const pcz_air *air);

#endif
