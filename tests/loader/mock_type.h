/* A zone type that is a plain list, and that misbehaves when told to. */
#ifndef TESTS_LOADER_MOCK_TYPE_H
#define TESTS_LOADER_MOCK_TYPE_H

#include <pcz/plugin.h>

typedef enum mock_vice {
    MOCK_BEHAVES,
    MOCK_FAILS_CREATE,
    MOCK_CREATES_NOTHING,
    MOCK_FAILS_APPLY,
    MOCK_FAILS_QUERIES, /* after half an answer */
    MOCK_REPORTS_WILD_SLOTS,
    MOCK_REPORTS_REMOVED_SLOTS,
    MOCK_REPORTS_TWICE,
    MOCK_OVERSTATES_COUNT
} mock_vice;

/* What a type's `user` points to. */
typedef struct mock {
    mock_vice vice;
    const char *greeting; /* logged by each `create` */
    int live_indexes;
    uint32_t casts;
    pcz_index_desc desc; /* the last; its options are good while that index lives */
} mock;

/* Has the options `size` (real), `label` (string), `depth` (integer) and `blob` (bytes). */
pcz_zone_type make_mock_type(const char *name, mock *state);

#endif
