#include "cli/camera.h"
#include "cli/command.h"
#include "cli/plugins.h"
#include "cli/report.h"
#include "cli/sight.h"
#include "cli/terminal.h"

#include <pcz/level_check.h>

static void print_json(const sight *seen, const pcz_why *why) {
    const session *open = seen->open;
    const pcz_explanation *facts = why->explanation;
    report out = report_begin(stdout);
    report_bool(&out, "visible", facts->reason == PCZ_REASON_VISIBLE);
    report_text(&out, "kind", why->kind);
    report_text(&out, "reason", why->message);
    report_begin_list(&out, "portals");
    pcz_portal blamed = facts->portal;
    for (uint32_t i = 0; i < facts->portal_count; i++) {
        report_text(&out, NULL, session_portal_name(open, facts->portals[i]));
        blamed.bits = facts->portals[i].bits == blamed.bits ? 0 : blamed.bits;
    }
    if (blamed.bits) {
        report_text(&out, NULL, session_portal_name(open, blamed));
    }
    report_end_list(&out);
    sight_put_warps(seen, &out);
    report_end(&out);
}

/* A zone's own surface goes by the zone's name, and is seen if any chunk of it is. */
static void explain_surface(const sight *seen, pcz_zone zone, pcz_explanation *facts,
                            pcz_why *out) {
    uint32_t chunk_count = 0;
    for (uint32_t i = 0; i < seen->chunks->count; i++) {
        chunk_count += seen->chunks->chunks[i].zone.bits == zone.bits;
    }
    bool is_reached = false;
    for (uint32_t i = 0; i < seen->visible->zone_count; i++) {
        is_reached |= seen->visible->zones[i].zone.bits == zone.bits;
    }
    for (uint32_t i = 0; i < seen->visible->blocked_zone_count; i++) {
        is_reached |= seen->visible->blocked_zones[i].bits == zone.bits;
    }
    *facts = (pcz_explanation){.reason = chunk_count ? PCZ_REASON_VISIBLE : PCZ_REASON_PLANE};
    *out = (pcz_why){facts, .kind = chunk_count  ? "visible"
                                    : is_reached ? "surface-unseen"
                                                 : "zone-unseen"};
    if (chunk_count > 0) {
        snprintf(out->message, sizeof out->message, "its surface has %u chunk%s in view",
                 chunk_count, chunk_count == 1 ? "" : "s");
    } else {
        snprintf(out->message, sizeof out->message, "%s",
                 is_reached ? "the view reaches its zone, but all of its surface is out of sight"
                            : "the camera sees into that zone through no portal");
    }
}

static int explain(sight *seen) {
    const session *open = seen->open;
    const char *name = arguments_operand(open->args, 1);
    pcz_node node = {0};
    pcz_zone zone = {0};
    if (pcz_level_find(open->level, name, &node) != PCZ_OK &&
        (pcz_zone_find(open->world, name, &zone) != PCZ_OK ||
         pcz_zone_geometry_bounds(open->world, zone, &(pcz_box){0}) != PCZ_OK)) {
        return fail("%s has no object '%s'; 'pcz info --list' names them",
                    arguments_operand(open->args, 0), name);
    }
    pcz_view_desc desc = {0};
    TRY_EXIT(camera_read(open, &desc.camera));
    TRY_EXIT(sight_cull(seen, &desc));
    pcz_why why;
    pcz_error error;
    pcz_explanation of_surface;
    if (zone.bits) {
        explain_surface(seen, zone, &of_surface, &why);
    } else if (pcz_level_why(open->level, seen->view, node, &why, &error) != PCZ_OK) {
        return fail("%s", error.message);
    }
    if (open->args->json) {
        print_json(seen, &why);
    } else {
        const bool visible = why.explanation->reason == PCZ_REASON_VISIBLE;
        print_line("%s is %s: %s", name, visible ? "visible" : "hidden", why.message);
        if (!visible) {
            sight_print_warp_limits(seen);
        }
    }
    return EXIT_DONE;
}

static int work(const session *open) {
    return sight_run(open, explain);
}

static int run(const arguments *args) {
    return session_run(args, work);
}

const command command_why = {
    .name = "why",
    .operands = "LEVEL OBJECT",
    .options = {camera_options, occlusion_options, time_options, level_options, plugin_options},
    .summary = "Say why a camera does or does not see an object, a light or a zone's surface",
    .run = run,
};
