#include "base/box.h"
#include "base/message.h"
#include "check/level/words.h"

#include <pcz/level_check.h>

#include <stdio.h>

static void describe_plane(pcz_view_plane plane, pcz_error *out) {
    static const char *const sides[] = {
        [PCZ_PLANE_LEFT] = "beyond the left plane of the view",
        [PCZ_PLANE_RIGHT] = "beyond the right plane of the view",
        [PCZ_PLANE_BOTTOM] = "beyond the bottom plane of the view",
        [PCZ_PLANE_TOP] = "beyond the top plane of the view",
        [PCZ_PLANE_NEAR] = "behind the camera's near plane",
        [PCZ_PLANE_FAR] = "beyond the camera's far plane",
        [PCZ_PLANE_SEVERAL] = "outside the view, past a corner where two planes meet",
    };
    if (plane < PCZ_PLANE_EXTRA) {
        message_set(out, "it is %s", sides[plane]);
    } else {
        message_set(out, "it is behind the view's extra plane %u", plane - PCZ_PLANE_EXTRA);
    }
}

static void describe_way(const pcz_world *world, pcz_node node, const pcz_explanation *why,
                         pcz_error *out) {
    pcz_node_desc desc = {0};
    pcz_node_get(world, node, &desc);
    message_set(out, "%s%s",
                box_is_zero(desc.bounds) ? "it lights what is in view" : "it is in view",
                why->portal_count ? " through " : "");
    for (uint32_t i = 0; i < why->portal_count; i++) {
        message_append(out, "%s'%s'", i ? ", then " : "",
                       portal_words(world, why->portals[i]).text);
    }
}

static void describe_blocker(const pcz_level *level, const pcz_explanation *why, pcz_error *out) {
    const pcz_world *world = pcz_level_world(level);
    const char *name = pcz_level_name(level, why->blocker);
    if (why->surface.bits) {
        message_set(out, "the surface of '%s'", zone_words(world, why->surface).text);
    } else if (name && *name) {
        message_set(out, "the object '%.400s'", name);
    } else {
        message_set(out, "an object with no name");
    }
    if (why->portal.bits) {
        message_append(out, " hides the portal '%s', on the way to it",
                       portal_words(world, why->portal).text);
    } else {
        message_append(out, " hides it");
    }
}

/* Returns the kind. */
static const char *describe(const pcz_level *level, pcz_node node, const pcz_explanation *why,
                            pcz_error *out) {
    const pcz_world *world = pcz_level_world(level);
    pcz_zone zone = {0};
    pcz_node_home(world, node, &zone);
    const words home = zone_words(world, zone), portal = portal_words(world, why->portal);
    switch (why->reason) {
    case PCZ_REASON_VISIBLE:
        describe_way(world, node, why, out);
        return "visible";
    case PCZ_REASON_NO_BOUNDS:
        message_set(out, "it has no bounds, so no view lists it");
        return "no-bounds";
    case PCZ_REASON_LIGHT_UNSEEN:
        message_set(out, "its light, in '%s', reaches nothing that is in view", home.text);
        return "light-unseen";
    case PCZ_REASON_MASK:
        message_set(out, "its mask shares no bit with the view's");
        return "mask";
    case PCZ_REASON_PLANE:
        describe_plane(why->plane, out);
        return "plane";
    case PCZ_REASON_ANTI_PORTAL:
        message_set(out, "the occluder '%s' hides it", portal.text);
        return "occluder";
    case PCZ_REASON_BLOCKED:
        describe_blocker(level, why, out);
        return "blocked";
    case PCZ_REASON_BESIDE_PORTAL:
        message_set(out, "it is outside the part of '%s' that shows through the portal '%s'",
                    home.text, portal.text);
        return "beside-portal";
    case PCZ_REASON_PORTAL_SHUT:
        message_set(out, "the portal '%s', on the way to '%s', is shut", portal.text, home.text);
        return "portal-shut";
    case PCZ_REASON_PORTAL_UNSEEN:
        message_set(out, "the portal '%s', on the way to '%s', is out of view", portal.text,
                    home.text);
        return "portal-unseen";
    default:
        message_set(out, "no portals lead from the camera's zone to '%s'", home.text);
        return "unconnected";
    }
}

pcz_status pcz_level_why(const pcz_level *level, pcz_view *view, pcz_node node, pcz_why *out,
                         pcz_error *error) {
    if (!level || !view || !out) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "the level, the view or the answer is null");
    }
    const pcz_world *world = pcz_level_world(level);
    const pcz_explanation *explanation = NULL;
    const pcz_status status = pcz_view_explain(view, world, node, &explanation);
    if (status != PCZ_OK) {
        return FAIL(error, status, "%s", pcz_view_error(view));
    }
    pcz_error sentence;
    *out = (pcz_why){explanation, .kind = describe(level, node, explanation, &sentence)};
    snprintf(out->message, sizeof out->message, "%s", sentence.message);
    return PCZ_OK;
}
