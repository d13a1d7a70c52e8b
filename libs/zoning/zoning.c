/* The public calls: checks the input, runs the steps, and hands over the answer. */
#include "zoning/sight_lines.h"

#define PLANE_COST 2.0 /* square metres */
#define MOST_SEEN 0.9  /* of the triangles: zones that leave more in view are not worth having */

typedef struct owned_zoning {
    pcz_zoning answer;
    pcz_allocator allocator;
    block_list blocks;
} owned_zoning;

static pcz_status check_options(const pcz_zoning_options *options, pcz_error *error) {
    CHECK_RESERVED(options, error);
    CHECK_RESERVED(&options->jobs, error);
    if (options->flags & ~(uint32_t)PCZ_ZONING_FILL_POCKETS) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "an unknown flag is set");
    }
    const double lengths[] = {options->metre, options->tolerance};
    for (int i = 0; i < 2; i++) {
        if (lengths[i] != 0 && !(lengths[i] >= 1e-12 && lengths[i] <= 1e12)) {
            return FAIL(error, PCZ_ERROR_ARGUMENT, "the %s is %g; it must be from 1e-12 to 1e12",
                        i ? "tolerance" : "metre", lengths[i]);
        }
    }
    if (options->jobs.width > PCZ_MAX_JOB_WIDTH) {
        return FAIL(error, PCZ_ERROR_LIMIT, "the job system is %u wide; the limit is %u",
                    options->jobs.width, PCZ_MAX_JOB_WIDTH);
    }
    return PCZ_OK;
}

static bool corners_are_valid(const pcz_vec3 *corners, int count) {
    return count == 0 || (vec_is_valid(*corners) && corners_are_valid(corners + 1, count - 1));
}

static pcz_status check_desc(const pcz_zoning_desc *desc, pcz_error *error) {
    CHECK_RESERVED(desc, error);
    TRY(check_options(&desc->options, error));
    if ((desc->triangle_count && !desc->triangles) || (desc->doorway_count && !desc->doorways) ||
        !memory_allocator_is_whole(&desc->allocator) || !vec_is_valid(desc->up)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "an array is null, the allocator lacks a function, or `up` is not finite");
    }
    if (desc->triangle_count > PCZ_MAX_ZONING_TRIANGLES) {
        return FAIL(error, PCZ_ERROR_LIMIT, "there are %u triangles; the limit is %u",
                    desc->triangle_count, PCZ_MAX_ZONING_TRIANGLES);
    }
    const uint32_t known = PCZ_TRIANGLE_NO_WALL | PCZ_TRIANGLE_DOUBLE_SIDED | PCZ_TRIANGLE_OUTDOORS;
    for (uint32_t i = 0; i < desc->triangle_count; i++) {
        if (!corners_are_valid(desc->triangles[i].corners, 3)) {
            return FAIL(error, PCZ_ERROR_ARGUMENT, "a corner of triangle %u " NOT_A_COORDINATE, i);
        }
        if (desc->triangles[i].flags & ~known) {
            return FAIL(error, PCZ_ERROR_ARGUMENT, "triangle %u has an unknown flag", i);
        }
    }
    for (uint32_t i = 0; i < desc->doorway_count; i++) {
        if (!corners_are_valid(desc->doorways[i].corners, 4)) {
            return FAIL(error, PCZ_ERROR_ARGUMENT, "a corner of doorway %u " NOT_A_COORDINATE, i);
        }
    }
    return PCZ_OK;
}

static pcz_status find_new_zones(finder *f) {
    TRY(rooms_grow(f));
    double seen = 1;
    for (int round = 0; round < 3 && f->label_count > f->kept.count; round++) {
        TRY(doorways_narrow(f, 0));
        TRY(doorways_narrow(f, PLANE_COST));
        TRY(round ? doorways_narrow(f, PLANE_COST) : PCZ_OK);
        TRY(zones_prune(f, &seen));
    }
    for (cell *each = f->cells; seen > MOST_SEEN && each < f->cells + f->cell_count; each++) {
        each->label = each->label != SOLID && each->label >= f->kept.count ? OUTDOORS : each->label;
    }
    TRY(labels_compact(f));
    return pockets_absorb(f);
}

static pcz_status run_steps(finder *f) {
    TRY(kept_list_zones(f));
    f->label_count = f->kept.count;
    if (f->desc->triangle_count == 0 || (f->only_leaks && f->kept.count == 1)) {
        return PCZ_OK;
    }
    TRY(triangles_measure(f));
    TRY(walls_choose(f));
    TRY(tree_build(f));
    floors_list(f);
    TRY(openings_find(f));
    TRY(spaces_classify(f));
    TRY(claims_settle(f));
    TRY(f->only_leaks || f->is_compiled ? PCZ_OK : find_new_zones(f));
    TRY(portals_find(f));
    TRY(leaks_sift(f));
    return f->is_compiled ? undrawn_sift(f) : PCZ_OK;
}

static pcz_status hand_over_portals(finder *f, owned_zoning *out) {
    pcz_found_portal *portals = NEW_IN(&out->blocks, f, pcz_found_portal, f->portals.count);
    pcz_vec3 *corners = NEW_IN(&out->blocks, f, pcz_vec3, f->portal_pool.points.count);
    NEED(f, portals && corners);
    for (uint32_t i = 0; i < f->portal_pool.points.count; i++) {
        corners[i] = world_point(f, f->portal_pool.points.items[i]);
    }
    for (uint32_t i = 0; i < f->portals.count; i++) {
        const found_portal *found = &f->portals.items[i];
        portals[i] = (pcz_found_portal){.zone = found->labels[0],
                                        .target = found->labels[1],
                                        .doorway = found->doorway,
                                        .corner_count = found->shape.count,
                                        .corners = corners + found->shape.first,
                                        .open_area = found->open_area * f->metre * f->metre};
    }
    out->answer.portals = portals;
    out->answer.portal_count = f->portals.count;
    return PCZ_OK;
}

static pcz_status hand_over(finder *f, owned_zoning *out) {
    pcz_found_zone *zones = NEW_IN(&out->blocks, f, pcz_found_zone, f->label_count);
    pcz_vec3 *eyes = NEW_IN(&out->blocks, f, pcz_vec3, PCZ_MAX_ZONING_EYES);
    NEED(f, zones && eyes);
    pcz_zoning *answer = &out->answer;
    *answer = (pcz_zoning){.zones = zones,
                           .zone_count = f->label_count,
                           .kept_zone_count = f->kept.count,
                           .eyes = eyes,
                           .metre = f->metre,
                           .tolerance = f->tolerance * f->metre,
                           .outdoors_is_solid = outdoors_is_sealed(f)};
    for (uint32_t i = 0; i < f->kept.count; i++) {
        zones[i].kept = f->kept.items[i].zone;
    }
    TRY(hand_over_portals(f, out));
    if (f->only_leaks || !f->cells) {
        return PCZ_OK;
    }
    uint64_t random = 0;
    for (uint32_t i = 0; i < 64 * PCZ_MAX_ZONING_EYES && answer->eye_count < PCZ_MAX_ZONING_EYES;
         i++) {
        pcz_vec3 eye;
        if (eye_draw(f, &random, &eye, &(uint32_t){0})) {
            eyes[answer->eye_count++] = world_point(f, eye);
        }
    }
    const bool has_new_zones = f->label_count > f->kept.count;
    TRY(has_new_zones ? volumes_make(f, &out->blocks, zones) : PCZ_OK);
    return triangles_list(f, &out->blocks, answer);
}

static pcz_status find(const pcz_zoning_desc *desc, bool only_leaks, pcz_zoning **out,
                       pcz_error *error) {
    if (!desc || !out || (only_leaks && !desc->world)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "it needs a descriptor%s and somewhere to answer",
                    only_leaks ? " with a world," : "");
    }
    *out = NULL;
    TRY(check_desc(desc, error));
    finder f = {.desc = desc,
                .allocator = memory_allocator_or_default(&desc->allocator),
                .error = error,
                .only_leaks = only_leaks,
                .up = vec_is_zero(vec_unit(desc->up)) ? (pcz_vec3){0, 1, 0} : vec_unit(desc->up),
                .metre = 1};
    f.fragment_pool.allocator = f.open_pool.allocator = f.portal_pool.allocator = &f.allocator;
    owned_zoning *made = memory_allocate_zeroed(&f.allocator, sizeof *made);
    NEED(&f, made);
    made->allocator = f.allocator;
    pcz_status status = run_steps(&f);
    status = status == PCZ_OK ? hand_over(&f, made) : status;
    finder_release(&f);
    if (status == PCZ_OK) {
        *out = &made->answer;
    } else {
        pcz_zoning_destroy(&made->answer);
    }
    return status;
}

pcz_status pcz_zoning_find(const pcz_zoning_desc *desc, pcz_zoning **out, pcz_error *error) {
    return find(desc, false, out, error);
}

pcz_status pcz_zoning_find_leaks(const pcz_zoning_desc *desc, pcz_zoning **out, pcz_error *error) {
    return find(desc, true, out, error);
}

uint32_t pcz_zoning_locate(const pcz_zoning *zoning, pcz_vec3 point) {
    if (!zoning || zoning->zone_count == zoning->kept_zone_count) {
        return OUTDOORS;
    }
    const pcz_branch *branches = zoning->zones[zoning->kept_zone_count].volume.branches;
    int32_t child = 0;
    do {
        const pcz_branch *fork = &branches[child];
        child = plane_distance(&fork->plane, point) > 0 ? fork->front : fork->back;
    } while (child > 0);
    const uint32_t label = (uint32_t)(-1 - child);
    return label >= zoning->kept_zone_count && box_holds(&zoning->zones[label].volume.box, point)
               ? label
               : OUTDOORS;
}

void pcz_zoning_destroy(pcz_zoning *zoning) {
    if (zoning) {
        owned_zoning *owned = (owned_zoning *)zoning;
        const pcz_allocator allocator = owned->allocator;
        blocks_release(&owned->blocks, &allocator);
        memory_release(&allocator, owned, sizeof *owned);
    }
}
