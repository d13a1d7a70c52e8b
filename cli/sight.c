#include "cli/sight.h"

#include "cli/command.h"
#include "cli/report.h"
#include "cli/terminal.h"

#include <inttypes.h>
#include <stdlib.h>

const option occlusion_options[] = {
    {"--occlusion", OPTION_SWITCH, 0, NULL,
     "let opaque meshes and terrain hide what is behind them"},
    {0},
};

int sight_run(const session *open, int (*work)(sight *)) {
    sight seen = {.open = open};
    TRY_EXIT(census_take(open, NULL, &seen.whole));
    if (pcz_view_create(NULL, &seen.view) != PCZ_OK) {
        return fail("out of memory");
    }
    const int status = work(&seen);
    const pcz_allocator allocator = memory_allocator_or_default(NULL);
    array_release(&allocator, &seen.warp_objects);
    pcz_view_destroy(seen.view);
    return status;
}

static uint64_t count_triangles(const sight *seen) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < seen->visible->object_count; i++) {
        const pcz_mesh *mesh = pcz_level_mesh(seen->open->level, seen->visible->objects[i].node);
        count += mesh ? mesh->triangle_count : 0;
    }
    return count;
}

static uint64_t count_surface_triangles(const sight *seen) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < seen->chunks->count; i++) {
        count += seen->chunks->chunks[i].triangle_count;
    }
    return count;
}

static int compare_nodes(const void *first, const void *second) {
    const uint32_t a = PCZ_SLOT(*(const pcz_node *)first), b = PCZ_SLOT(*(const pcz_node *)second);
    return (a > b) - (a < b);
}

static bool add_echoes(sight *seen, const pcz_allocator *allocator, const pcz_visible *visible) {
    bool done = true;
    for (uint32_t i = 0; done && i < visible->echo_count; i++) {
        done = array_push(allocator, &seen->warp_objects, visible->echoes[i].object.node);
    }
    return done;
}

static bool find_warp_objects(sight *seen) {
    const pcz_allocator allocator = memory_allocator_or_default(NULL);
    seen->warp_objects.count = 0;
    bool done = add_echoes(seen, &allocator, seen->visible);
    for (uint32_t i = 0; done && i < seen->visible->child_count; i++) {
        const pcz_visible *child = seen->visible->children[i].visible;
        done = add_echoes(seen, &allocator, child);
        for (uint32_t k = 0; done && k < child->object_count; k++) {
            done = array_push(&allocator, &seen->warp_objects, child->objects[k].node);
        }
    }
    pcz_node *all = seen->warp_objects.items;
    const uint32_t count = seen->warp_objects.count;
    if (count > 0) {
        qsort(all, count, sizeof *all, compare_nodes);
        seen->warp_objects.count = 1;
    }
    for (uint32_t i = 1; i < count; i++) {
        if (all[i].bits != all[i - 1].bits) {
            array_put(&seen->warp_objects, all[i]);
        }
    }
    return done;
}

int sight_cull(sight *seen, const pcz_view_desc *desc) {
    pcz_view_desc shown = *desc;
    const pcz_occlusion_desc occlusion = {
        .budget = desc->budget == PCZ_BUDGET_UNLIMITED ? PCZ_BUDGET_UNLIMITED : 0,
        .detail = &seen->detail};
    shown.flags |= session_occludes(seen->open) ? PCZ_VIEW_OCCLUSION : 0;
    shown.occlusion = &occlusion;
    if (pcz_view_cull(seen->view, seen->open->world, &shown, &seen->visible) != PCZ_OK ||
        pcz_view_chunks(seen->view, seen->open->world, &seen->detail, &seen->chunks) != PCZ_OK) {
        return fail("%s", pcz_view_error(seen->view));
    }
    return find_warp_objects(seen) ? EXIT_DONE : fail("out of memory");
}

void sight_put_warps(const sight *seen, report *out) {
    report_begin_list(out, "warp_objects");
    for (uint32_t i = 0; i < seen->warp_objects.count; i++) {
        report_text(out, NULL, session_node_name(seen->open, seen->warp_objects.items[i]));
    }
    report_end_list(out);
    report_begin_list(out, "warp_limits");
    if (seen->visible->warp_limits & PCZ_WARP_DEPTH_MET) {
        report_text(out, NULL, "depth");
    }
    if (seen->visible->warp_limits & PCZ_WARP_COUNT_MET) {
        report_text(out, NULL, "count");
    }
    report_end_list(out);
}

void sight_print_warp_limits(const sight *seen) {
    if (seen->visible->warp_limits & PCZ_WARP_DEPTH_MET) {
        print_line(
            "limit      some mirrors or teleporters are too deep within others to be followed");
    }
    if (seen->visible->warp_limits & PCZ_WARP_COUNT_MET) {
        print_line("limit      only the %u largest mirrors and teleporters were followed",
                   seen->visible->child_count);
    }
}

static void print_json(const sight *seen) {
    const pcz_visible *visible = seen->visible;
    report out = report_begin(stdout);
    report_text(&out, "start", session_zone_name(seen->open, visible->start));
    report_begin_list(&out, "zones");
    for (uint32_t i = 0; i < visible->zone_count; i++) {
        report_text(&out, NULL, session_zone_name(seen->open, visible->zones[i].zone));
    }
    report_end_list(&out);
    report_begin_list(&out, "objects");
    for (uint32_t i = 0; i < visible->object_count; i++) {
        report_text(&out, NULL, session_node_name(seen->open, visible->objects[i].node));
    }
    report_end_list(&out);
    report_begin_list(&out, "lights");
    for (uint32_t i = 0; i < visible->light_count; i++) {
        report_text(&out, NULL, session_light_name(seen->open, visible->lights[i]));
    }
    report_end_list(&out);
    report_bool(&out, "sky", visible->sky);
    report_count(&out, "triangles", count_triangles(seen) + count_surface_triangles(seen));
    report_count(&out, "chunks", seen->chunks->count);
    report_begin_list(&out, "warps");
    for (uint32_t i = 0; i < visible->child_count; i++) {
        report_text(&out, NULL, session_portal_name(seen->open, visible->children[i].portal));
    }
    report_end_list(&out);
    sight_put_warps(seen, &out);
    if (session_occludes(seen->open)) {
        report_count(&out, "blockers", visible->blockers_drawn);
        report_count(&out, "blocked_zones", visible->blocked_zone_count);
    }
    report_bool(&out, "exact", visible->exact);
    report_bool(&out, "lost", visible->lost);
    report_end(&out);
}

static void print_share(const char *label, uint64_t part, uint64_t whole) {
    print_line("%-10s %" PRIu64 " of %" PRIu64 ", %.0f%% culled", label, part, whole,
               whole > part ? 100.0 * (double)(whole - part) / (double)whole : 0.0);
}

static void print_zones(const sight *seen) {
    const pcz_visible *visible = seen->visible;
    /* An empty default zone is not counted, yet it can be seen. */
    const uint32_t whole = seen->whole.zones;
    printf("zones      %u of %u: ", visible->zone_count,
           whole > visible->zone_count ? whole : visible->zone_count);
    for (uint32_t i = 0; i < visible->zone_count; i++) {
        fputs(i ? ", " : "", stdout);
        write_safely(stdout, session_zone_name(seen->open, visible->zones[i].zone));
    }
    putchar('\n');
}

static void print_text(const sight *seen, bool with_names) {
    const pcz_visible *visible = seen->visible;
    print_line("start      %s%s", session_zone_name(seen->open, visible->start),
               visible->lost ? " (the eye is in no room)" : "");
    print_zones(seen);
    if (seen->whole.shut_portals > 0) {
        print_line("portals    %u of %u are shut; see --open and --open-doors",
                   seen->whole.shut_portals, seen->whole.portals);
    }
    print_share("objects", visible->object_count, seen->whole.objects);
    for (uint32_t i = 0; with_names && i < visible->object_count; i++) {
        print_line("  %s", session_node_name(seen->open, visible->objects[i].node));
    }
    print_share("triangles", count_triangles(seen) + count_surface_triangles(seen),
                seen->whole.triangles + seen->whole.surface_triangles);
    if (seen->whole.surface_triangles > 0) {
        print_line("surfaces   %" PRIu64 " triangles in %u chunk%s, of %" PRIu64
                   " at full resolution",
                   count_surface_triangles(seen), seen->chunks->count,
                   seen->chunks->count == 1 ? "" : "s", seen->whole.surface_triangles);
    }
    if (session_occludes(seen->open)) {
        print_line("blockers   %u drawn, with %" PRIu64 " edges; zones behind them: %u",
                   visible->blockers_drawn, visible->blocker_edges, visible->blocked_zone_count);
    }
    print_share("lights", visible->light_count, seen->whole.lights);
    for (uint32_t i = 0; with_names && i < visible->light_count; i++) {
        print_line("  %s", session_light_name(seen->open, visible->lights[i]));
    }
    for (uint32_t i = 0; i < visible->child_count; i++) {
        const pcz_child_view *child = &visible->children[i];
        print_line("warp       %s shows %u more objects, in %s",
                   session_portal_name(seen->open, child->portal), child->visible->object_count,
                   session_zone_name(seen->open, child->visible->start));
    }
    for (uint32_t i = 0; with_names && i < seen->warp_objects.count; i++) {
        print_line("  %s", session_node_name(seen->open, seen->warp_objects.items[i]));
    }
    sight_print_warp_limits(seen);
    print_line("sky        %s", visible->sky ? "seen" : "not seen");
    if (!visible->exact) {
        print_line("exact      no: a budget widened the answer");
    }
}

void sight_print(const sight *seen, bool with_names) {
    if (seen->open->args->json) {
        print_json(seen);
    } else {
        print_text(seen, with_names);
    }
}
