#include "cli/drawing.h"

#include "base/box.h"
#include "cli/census.h"
#include "cli/command.h"
#include "cli/terminal.h"

#include <pcz/render.h>

#include <stdlib.h>

#define INCHES_IN_A_METRE 39.37
#define BARE_TERRAIN_IN_METRES 100.0
#define WIDEST_IN_METRES 2000.0 /* a level that is wider is taken to be in inches */

int drawing_read_size(const arguments *args, uint32_t *width, uint32_t *height) {
    const char *text = arguments_text(args, "--size");
    *width = *height = 0;
    if (!text) {
        return EXIT_DONE;
    }
    char *end = NULL;
    const long across = strtol(text, &end, 10);
    const long down = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    if (*end || across < 1 || down < 1 || across > PCZ_MAX_PICTURE_SIDE ||
        down > PCZ_MAX_PICTURE_SIDE) {
        return fail_usage(args->command, "--size takes WIDTHxHEIGHT, each from 1 to %u, not '%s'",
                          PCZ_MAX_PICTURE_SIDE, text);
    }
    *width = (uint32_t)across;
    *height = (uint32_t)down;
    return EXIT_DONE;
}

static void enclose(const session *open, pcz_node node, void *user) {
    pcz_box *all = user, box;
    if (pcz_node_world_bounds(open->world, node, &box) == PCZ_OK) {
        *all = box_union(*all, box);
    }
}

static void enclose_surface(const session *open, pcz_zone zone, void *user) {
    pcz_box *all = user, box;
    if (pcz_zone_geometry_bounds(open->world, zone, &box) == PCZ_OK) {
        *all = box_union(*all, box);
    }
}

/* With nothing on it to give a scale, a surface is taken to be small enough to see across. */
static double metre_of_surfaces(const session *open) {
    pcz_box all = box_nothing();
    census counts;
    census_take(open, &(census_visitor){.zone = enclose_surface, .user = &all}, &counts);
    return box_is_empty(&all) ? 1 : box_diagonal(all) / BARE_TERRAIN_IN_METRES;
}

int drawing_choose_metre(const session *open, double *out) {
    pcz_box all = box_nothing();
    census counts;
    TRY_EXIT(census_take(open, &(census_visitor){.object = enclose, .user = &all}, &counts));
    const double width = counts.objects ? box_diagonal(all) : 0;
    const bool inches = pcz_level_up(open->level).z > 0 || width > WIDEST_IN_METRES;
    const double guess = inches                   ? INCHES_IN_A_METRE
                         : width > 0 && width < 1 ? width
                         : width > 0              ? 1
                                                  : metre_of_surfaces(open);
    *out = arguments_number(open->args, "--metre", clamp(guess, PCZ_MIN_SCALE, PCZ_MAX_SCALE));
    return *out >= PCZ_MIN_SCALE && *out <= PCZ_MAX_SCALE
               ? EXIT_DONE
               : fail("--metre must be from %g to %g", PCZ_MIN_SCALE, PCZ_MAX_SCALE);
}
