/* How sound gets to a listener through doors and round corners. It plays nothing: give the answers
 * to your mixer. Link libpcz-kit.
 */
#ifndef PCZ_KIT_SOUND_H
#define PCZ_KIT_SOUND_H

#include <pcz/kit/graph.h>

PCZ_BEGIN_DECLS

/* What a zone sounds like. pcz only blends these; the first four are named as in OpenAL's reverb.
 */
typedef struct pcz_environment {
    double gain, decay_time, density, diffusion;
    double user[4];
} pcz_environment;

typedef struct pcz_soundscape_desc {
    double earshot;   /* the longest way that is heard; zero means unlimited */
    double shut_gain; /* what a shut door lets through, up to 1; zero means 0.2 */
    /* Within this distance of a doorway its loss fades out and environments blend, so that nothing
     * jumps as it is crossed. Zero means 1. */
    double blend;
    pcz_environment environment; /* of zones that are given none */
    pcz_allocator allocator;
    uint64_t reserved[4];
} pcz_soundscape_desc;

/* Settings, zones' environments, scratch memory and an answer, for one world and one thread. */
typedef struct pcz_soundscape pcz_soundscape;

/* `desc` may be null. */
PCZ_API pcz_status pcz_soundscape_create(const pcz_soundscape_desc *desc, pcz_soundscape **out,
                                         pcz_error *error);
PCZ_API void pcz_soundscape_destroy(pcz_soundscape *scape);

/* Why the last call failed; valid until the next. Never null. */
PCZ_API const char *pcz_soundscape_error(const pcz_soundscape *scape);

/* Null takes it away. */
PCZ_API pcz_status pcz_soundscape_set_environment(pcz_soundscape *scape, const pcz_world *world,
                                                  pcz_zone zone,
                                                  const pcz_environment *environment);

/* A source, by its loudest way: that with the greatest gain over length. All zero if it has none.
 * Ways that are nearly as loud, within a tenth and within `blend`, have a share in its direction.
 */
typedef struct pcz_heard {
    bool audible;
    uint32_t portal_count;
    double length;
    double gain;        /* what the doors leave of it; fading with distance is the mixer's work */
    pcz_vec3 direction; /* that it seems to come from: unit length, or zero from the very spot */
    pcz_vec3 position;  /* `length` along that: put the mixer's source here */
} pcz_heard;

typedef struct pcz_hearing {
    const pcz_heard *sources; /* in the order given */
    uint32_t source_count;
    pcz_environment environment; /* at the listener */
} pcz_hearing;

/* [updated] Sound passes every portal that does not block PCZ_CHANNEL_SOUND, teleporters too. The
 * answer is the soundscape's until its next call. */
PCZ_API pcz_status pcz_soundscape_listen(pcz_soundscape *scape, const pcz_world *world,
                                         pcz_spot listener, const pcz_spot *sources, uint32_t count,
                                         const pcz_hearing **out);

/* The portals on the way to one of the sources of the last answer, from the listener. */
PCZ_API pcz_status pcz_soundscape_portals(const pcz_soundscape *scape, uint32_t source,
                                          pcz_portal *out, uint32_t capacity, uint32_t *count);

PCZ_END_DECLS

#endif
