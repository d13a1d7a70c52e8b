#include "check/level/words.h"

#include "base/plain_numbers.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static words name_or_id(const char *name, const char *kind, uint64_t id) {
    words out;
    if (name) {
        snprintf(out.text, sizeof out.text, "%s", name);
    } else {
        snprintf(out.text, sizeof out.text, "%s with id %" PRIu64, kind, id);
    }
    return out;
}

words zone_words(const pcz_world *world, pcz_zone zone) {
    pcz_zone_desc desc = {0};
    pcz_zone_get(world, zone, &desc);
    return name_or_id(desc.name, "zone", desc.id);
}

words portal_words(const pcz_world *world, pcz_portal portal) {
    pcz_portal_info info = {0};
    pcz_portal_get(world, portal, &info);
    return name_or_id(info.desc.name, "portal", info.desc.id);
}

words node_words(const pcz_level *level, pcz_node node) {
    pcz_node_desc desc = {0};
    pcz_node_get(pcz_level_world(level), node, &desc);
    return name_or_id(pcz_level_name(level, node), "node", desc.id);
}

words number_words(double number, double scale) {
    const double step = scale > 0 ? pow(10, floor(log10(scale)) - 3) : 1e-3;
    words out;
    const number_habits habits = plain_numbers_begin();
    snprintf(out.text, sizeof out.text, "%.12g", round(number / step) * step + 0.0);
    plain_numbers_end(habits);
    return out;
}

words point_words(pcz_vec3 point, double scale) {
    words out;
    snprintf(out.text, sizeof out.text, "%.64s,%.64s,%.64s", number_words(point.x, scale).text,
             number_words(point.y, scale).text, number_words(point.z, scale).text);
    return out;
}
