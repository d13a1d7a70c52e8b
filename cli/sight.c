#include "cli/sight.h"

#include "cli/command.h"
#include "cli/json.h"
#include "cli/terminal.h"

#include <inttypes.h>

int sight_run(const session *open, int (*work)(sight *)) {
    sight seen = {.open = open};
    TRY_EXIT(census_take(open, NULL, &seen.whole));
    if (pcz_view_create(NULL, &seen.view) != PCZ_OK) {
        return fail("out of memory");
    }
    const int status = work(&seen);
    pcz_view_destroy(seen.view);
    return status;
}

int sight_cull(sight *seen, const pcz_view_desc *desc) {
    if (pcz_view_cull(seen->view, seen->open->world, desc, &seen->visible) != PCZ_OK ||
        pcz_view_chunks(seen->view, seen->open->world, &seen->detail, &seen->chunks) != PCZ_OK) {
        return fail("%s", pcz_view_error(seen->view));
    }
    return EXIT_DONE;
}

static uint64_t count_triangles(const sight *seen) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < seen->visible->object_count; i++) {
        const pcz_mesh *mesh = pcz_level_mesh(seen->open->level, seen->visible->objects[i].node);
        count += mesh ? mesh->triangle_count : 0;
    }
    return count;
}

static uint64_t count_terrain_triangles(const sight *seen) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < seen->chunks->count; i++) {
        count += seen->chunks->chunks[i].triangle_count;
    }
    return count;
}

static void print_json(const sight *seen) {
    const pcz_visible *visible = seen->visible;
    json out = json_begin(stdout);
    json_text(&out, "start", session_zone_name(seen->open, visible->start));
    json_begin_list(&out, "zones");
    for (uint32_t i = 0; i < visible->zone_count; i++) {
        json_text(&out, NULL, session_zone_name(seen->open, visible->zones[i].zone));
    }
    json_end_list(&out);
    json_begin_list(&out, "objects");
    for (uint32_t i = 0; i < visible->object_count; i++) {
        json_text(&out, NULL, session_node_name(seen->open, visible->objects[i].node));
    }
    json_end_list(&out);
    json_begin_list(&out, "lights");
    for (uint32_t i = 0; i < visible->light_count; i++) {
        json_text(&out, NULL, session_light_name(seen->open, visible->lights[i]));
    }
    json_end_list(&out);
    json_bool(&out, "sky", visible->sky);
    json_count(&out, "triangles", count_triangles(seen) + count_terrain_triangles(seen));
    json_count(&out, "chunks", seen->chunks->count);
    json_begin_list(&out, "warps");
    for (uint32_t i = 0; i < visible->child_count; i++) {
        json_text(&out, NULL, session_portal_name(seen->open, visible->children[i].portal));
    }
    json_end_list(&out);
    json_bool(&out, "exact", visible->exact);
    json_bool(&out, "lost", visible->lost);
    json_end(&out);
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
    print_share("triangles", count_triangles(seen), seen->whole.triangles);
    if (seen->chunks->count > 0) {
        print_line("terrain    %" PRIu64 " triangles in %u chunk%s", count_terrain_triangles(seen),
                   seen->chunks->count, seen->chunks->count == 1 ? "" : "s");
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
