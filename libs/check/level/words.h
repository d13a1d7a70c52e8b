/* Names and numbers for messages. Each comes by value, so several fit in one call to printf. */
#ifndef PCZ_CHECK_LEVEL_WORDS_H
#define PCZ_CHECK_LEVEL_WORDS_H

#include <pcz/level.h>

typedef struct words {
    char text[PCZ_MAX_NAME + 1];
} words;

/* What has no name is called by its id. */
words zone_words(const pcz_world *world, pcz_zone zone);
words portal_words(const pcz_world *world, pcz_portal portal);
words node_words(const pcz_level *level, pcz_node node);

/* With a full stop in any locale, and rounded to a thousandth or less of `scale`. */
words number_words(double number, double scale);
words point_words(pcz_vec3 point, double scale);

#endif
