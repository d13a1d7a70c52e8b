/* An index under test, with a host that keeps accounts. The plugins are linked statically. */
#ifndef TESTS_PLUGINS_SUBJECT_H
#define TESTS_PLUGINS_SUBJECT_H

#include <pcz/plugin.h>

typedef struct subject {
    pcz_host host;
    size_t live_bytes, peak_bytes;
    size_t requests;
    size_t refused_request; /* counted from one; zero refuses none */
    bool hides_other_types;
    char error[200]; /* the last that was logged */

    pcz_option options[2];
    const pcz_zone_type *type;
    pcz_index *index;
} subject;

/* A zone type and its options. */
typedef struct variant {
    const char *type;
    pcz_option option; /* if it has a name */
} variant;

enum { VARIANT_COUNT = 5 };
extern const variant variants[VARIANT_COUNT];

#define STRING_OPTION(key, value)                                                                  \
    { .name = (key), .kind = PCZ_OPTION_STRING, .string = (value) }

const pcz_plugin *pcz_zone_default_entry(uint32_t host_abi);
const pcz_plugin *pcz_zone_octree_entry(uint32_t host_abi);
const pcz_plugin *pcz_zone_bsp_entry(uint32_t host_abi);

/* `tested` starts at zero but for its faults, and must not move. `simd` may be null. */
pcz_status subject_create(subject *tested, const variant *kind, const char *simd);

/* Destroys the index, if there is one, and checks that nothing leaked. */
void subject_destroy(subject *tested);

#endif
