#include "base/vec3.h"
#include "cli/census.h"
#include "cli/command.h"
#include "cli/plugins.h"
#include "cli/report.h"
#include "cli/terminal.h"

#include <pcz/level_zoning.h>

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { MOST_THREADS = 32, TASKS_PER_THREAD = 8, VIEWS_PER_EYE = 3 };

typedef struct task_list {
    void (*task)(void *work, uint32_t index);
    void *work;
    uint32_t count;
    atomic_uint next;
} task_list;

static void *take_tasks(void *user) {
    task_list *list = user;
    for (uint32_t index; (index = list->next++) < list->count;) {
        list->task(list->work, index);
    }
    return NULL;
}

/* The tasks are long enough that threads need not be kept between calls. */
static void run_on_threads(void *thread_count, void (*task)(void *work, uint32_t index), void *work,
                           uint32_t count) {
    task_list list = {.task = task, .work = work, .count = count};
    pthread_t threads[MOST_THREADS];
    uint32_t started = 0;
    while (started + 1 < *(const uint32_t *)thread_count &&
           pthread_create(&threads[started], NULL, take_tasks, &list) == 0) {
        started++;
    }
    take_tasks(&list);
    while (started > 0) {
        pthread_join(threads[--started], NULL);
    }
}

/* Mean shares of the level's triangles. */
typedef struct savings {
    double drawn, in_frustum;
} savings;

static int count_drawn(const session *open, pcz_view *view, const pcz_view_desc *desc,
                       double *sum) {
    const pcz_visible *seen = NULL;
    if (pcz_view_cull(view, open->world, desc, &seen) != PCZ_OK) {
        return fail("%s", pcz_view_error(view));
    }
    for (uint32_t i = 0; i < seen->object_count; i++) {
        const pcz_mesh *mesh = pcz_level_mesh(open->level, seen->objects[i].node);
        *sum += mesh ? mesh->triangle_count : 0;
    }
    return EXIT_DONE;
}

static int try_views(const session *open, const pcz_zoning_report *found, uint64_t triangles,
                     savings *out) {
    pcz_view *view = NULL;
    if (pcz_view_create(NULL, &view) != PCZ_OK) {
        return fail("out of memory");
    }
    const pcz_vec3 up = pcz_level_up(open->level), east = {1, 0, 0};
    const uint32_t count = found->eye_count * VIEWS_PER_EYE;
    int status = EXIT_DONE;
    for (uint32_t i = 0; status == EXIT_DONE && i < count; i++) {
        const pcz_vec3 forward =
            vec_along(vec_scale(east, cos(2.4 * i)), vec_cross(up, east), sin(2.4 * i));
        pcz_view_desc desc = {
            .camera = {.eye = found->eyes[i / VIEWS_PER_EYE], .forward = forward, .up = up},
            .flags = PCZ_VIEW_NO_WARPS};
        status = count_drawn(open, view, &desc, &out->drawn);
        desc.flags |= PCZ_VIEW_NO_PORTALS;
        status = status == EXIT_DONE ? count_drawn(open, view, &desc, &out->in_frustum) : status;
    }
    pcz_view_destroy(view);
    const double whole = (double)triangles * count; /* with no views, the shares are not numbers */
    *out =
        (savings){whole > 0 ? out->drawn / whole : NAN, whole > 0 ? out->in_frustum / whole : NAN};
    return status;
}

static void print_json(const char *path, const census *whole, const pcz_zoning_report *found,
                       savings shares) {
    report out = report_begin(stdout);
    report_text(&out, "path", path);
    report_count(&out, "zones", whole->zones);
    report_count(&out, "portals", whole->portals);
    report_count(&out, "added_zones", found->zone_count);
    report_count(&out, "added_portals", found->portal_count);
    report_count(&out, "leaks", found->leak_count);
    report_count(&out, "doors", found->door_count);
    report_count(&out, "chunks", found->chunk_count);
    report_count(&out, "triangles", whole->triangles);
    report_number(&out, "metre", found->metre);
    report_number(&out, "drawn", shares.drawn);
    report_number(&out, "in_frustum", shares.in_frustum);
    report_end(&out);
}

static const char *plural(uint32_t count) {
    return count == 1 ? "" : "s";
}

static void print_text(const char *path, const census *whole, const pcz_zoning_report *found,
                       savings shares) {
    if (found->zone_count > 0) {
        const uint32_t portals = found->portal_count - found->leak_count;
        print_line("found %u zone%s and %u portal%s (%u in doors), taking a metre to be %g",
                   found->zone_count, plural(found->zone_count), portals, plural(portals),
                   found->door_count, found->metre);
    }
    if (found->leak_count > 0) {
        print_line("covered %u leak%s between the level's own zones", found->leak_count,
                   plural(found->leak_count));
    }
    if (found->zone_count + found->portal_count == 0) {
        print_line("%s", whole->zones > 1 ? "nothing is missing: more zones would not help"
                                          : "zones would not help: no walls hide enough of it");
    }
    if (found->chunk_count > 0) {
        print_line("cut %u of its objects into %u chunks", found->cut_object_count,
                   found->chunk_count);
    }
    if (isfinite(shares.drawn)) {
        print_line("a view now culls %.1f%% of the triangles; the frustum alone culls %.1f%%",
                   100 * (1 - shares.drawn), 100 * (1 - shares.in_frustum));
    }
    print_line("wrote %s (zones: %u, portals: %u, objects: %u, lights: %u)", path, whole->zones,
               whole->portals, whole->objects, whole->lights);
}

static int find(const session *open, pcz_zoning_report *found) {
    const arguments *args = open->args;
    const uint32_t cores = (uint32_t)clamp((double)sysconf(_SC_NPROCESSORS_ONLN), 1, MOST_THREADS);
    uint32_t threads = (uint32_t)clamp(arguments_count(args, "--threads", cores), 1, MOST_THREADS);
    const pcz_zoning_options options = {
        .jobs = {.run = threads > 1 ? run_on_threads : NULL,
                 .user = &threads,
                 .width = TASKS_PER_THREAD * threads},
        .metre = arguments_number(args, "--metre", 0),
        .tolerance = arguments_number(args, "--tolerance", 0),
        .flags = arguments_has(args, "--fill-pockets") ? PCZ_ZONING_FILL_POCKETS : 0};
    const pcz_status status = pcz_level_find_zones(open->level, &options, found);
    progress_end(open->meter);
    return status == PCZ_OK
               ? session_update(open)
               : fail("%s: %s", arguments_operand(args, 0), pcz_level_error(open->level));
}

static int find_zones(const session *open) {
    const char *path = arguments_operand(open->args, 1);
    pcz_zoning_report found;
    census whole;
    savings shares = {0};
    TRY_EXIT(session_check_output(open, path));
    TRY_EXIT(find(open, &found));
    TRY_EXIT(census_take(open, NULL, &whole));
    TRY_EXIT(try_views(open, &found, whole.triangles, &shares));
    TRY_EXIT(session_save(open, path));
    (open->args->json ? print_json : print_text)(path, &whole, &found, shares);
    return EXIT_DONE;
}

/* The name is checked first, since finding zones can take minutes. */
static int run(const arguments *args) {
    const char *path = arguments_operand(args, 1), *dot = strrchr(path, '.');
    if (!dot || (strcasecmp(dot, ".glb") != 0 && strcasecmp(dot, ".gltf") != 0)) {
        return fail("%s: a level is saved as .gltf or .glb", path);
    }
    return session_run_quietly(args, find_zones);
}

static const option options[] = {
    {"--metre", OPTION_NUMBER, 0, "LENGTH",
     "a metre in the level's units; else judged from its rooms"},
    {"--tolerance", OPTION_NUMBER, 0, "LENGTH",
     "gaps under twice this are shut; else a millimetre"},
    {"--fill-pockets", OPTION_SWITCH, 0, NULL, "take sealed spaces under a cubic metre for solid"},
    {"--threads", OPTION_COUNT, 0, "N", "how many to use; else one for each core"},
    {0},
};

const command command_find_zones = {
    .name = "find-zones",
    .operands = "IN OUT",
    .summary = "Find a level's zones and portals, and save it with them",
    .details = "The rooms and portals that IN has are kept, and only what is missing is added.\n"
               "OUT is a .glb or a .gltf. The same input always gives the same bytes.",
    .options = {options, level_options, plugin_options},
    .run = run,
};
