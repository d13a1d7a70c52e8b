/* Checks a caller's volume and makes our own copy of it. */
#include "geom/volume.h"

#include "base/memory.h"
#include "base/message.h"
#include "geom/polygon.h"

#include <string.h>

static zone_volume *allocate_volume(const pcz_allocator *allocator, const pcz_volume *desc,
                                    size_t array_size) {
    zone_volume *volume = memory_allocate(allocator, sizeof *volume + array_size);
    if (volume) {
        *volume = (zone_volume){.desc = {.kind = desc->kind, .node = desc->node},
                                .bounds = box_nothing(),
                                .block_size = sizeof *volume + array_size};
    }
    return volume;
}

static pcz_status check_box(const pcz_box *box, pcz_error *error) {
    if (!vec_is_valid(box->min) || !vec_is_valid(box->max)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "the volume's box " NOT_A_COORDINATE);
    }
    if (box->min.x >= box->max.x || box->min.y >= box->max.y || box->min.z >= box->max.z) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "the volume's box is empty: its max must be above its min on every axis");
    }
    return PCZ_OK;
}

/* Cuts a square on each plane by all the others. A face that reaches its square's edge may go on
 * for ever, so the caller tries a larger square. */
static bool bound_piece_within(const pcz_plane *planes, uint32_t count, double size, pcz_box *out) {
    *out = box_nothing();
    for (uint32_t i = 0; i < count; i++) {
        const pcz_plane face = plane_unit(planes[i]);
        const pcz_vec3 middle = vec_scale(face.normal, -face.offset);
        const pcz_vec3 u = vec_scale(vec_perpendicular(face.normal), size);
        const pcz_vec3 v = vec_cross(face.normal, u);
        const pcz_vec3 square[4] = {vec_add(middle, u), vec_add(middle, v), vec_sub(middle, u),
                                    vec_sub(middle, v)};
        polygon left;
        polygon_set(&left, square, 4);
        for (uint32_t j = 0; j < count && left.count > 0; j++) {
            pcz_plane cut = plane_unit(planes[j]);
            cut.offset += 1e-14 * size;
            polygon_clip(&left, &cut, 0);
        }
        for (uint32_t j = 0; j < left.count; j++) {
            if (left.edges[j] < 0) {
                return false;
            }
            *out = box_with_point(*out, left.points[j]);
        }
    }
    return true;
}

static pcz_box bound_piece(const pcz_plane *planes, uint32_t count) {
    double farthest = 1e-9;
    for (uint32_t i = 0; i < count; i++) {
        farthest = greater(farthest, fabs(plane_unit(planes[i]).offset));
    }
    pcz_box bounds;
    if (bound_piece_within(planes, count, 16 * farthest, &bounds) && !box_is_empty(&bounds)) {
        return box_grown(bounds, 1e-12 * farthest);
    }
    return bound_piece_within(planes, count, 1e5 * farthest, &bounds)
               ? box_grown(bounds, 1e-9 * farthest)
               : box_everything();
}

static pcz_status check_pieces(const pcz_volume *desc, size_t *plane_count, pcz_error *error) {
    if (desc->piece_count == 0 || !desc->piece_sizes || !desc->planes) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "the volume has no pieces");
    }
    if (desc->piece_count > PCZ_MAX_PIECES) {
        return FAIL(error, PCZ_ERROR_LIMIT, "the volume has %u pieces; the limit is %u",
                    desc->piece_count, PCZ_MAX_PIECES);
    }
    *plane_count = 0;
    for (uint32_t piece = 0; piece < desc->piece_count; piece++) {
        const uint32_t size = desc->piece_sizes[piece];
        if (size == 0 || size > PCZ_MAX_PIECE_PLANES) {
            return FAIL(error, size ? PCZ_ERROR_LIMIT : PCZ_ERROR_ARGUMENT,
                        "piece %u of the volume has %u planes; it may have from 1 to %u", piece,
                        size, PCZ_MAX_PIECE_PLANES);
        }
        for (uint32_t i = 0; i < size; i++) {
            if (!plane_is_valid(&desc->planes[(*plane_count)++])) {
                return FAIL(error, PCZ_ERROR_ARGUMENT,
                            "plane %u of piece %u of the volume " NOT_A_PLANE, i, piece);
            }
        }
    }
    return PCZ_OK;
}

static pcz_status create_pieces(const pcz_allocator *allocator, const pcz_volume *desc,
                                zone_volume **out, pcz_error *error) {
    size_t plane_count = 0;
    TRY(check_pieces(desc, &plane_count, error));
    const size_t planes_size = plane_count * sizeof *desc->planes;
    const size_t sizes_size = desc->piece_count * sizeof *desc->piece_sizes;
    zone_volume *volume = *out = allocate_volume(allocator, desc, planes_size + sizes_size);
    if (!volume) {
        return FAIL_MEMORY(error);
    }
    volume->desc.piece_count = desc->piece_count;
    volume->desc.planes = memcpy(volume + 1, desc->planes, planes_size);
    volume->desc.piece_sizes =
        memcpy((char *)(volume + 1) + planes_size, desc->piece_sizes, sizes_size);
    const pcz_plane *planes = desc->planes;
    for (uint32_t piece = 0; piece < desc->piece_count; planes += desc->piece_sizes[piece++]) {
        volume->bounds = box_union(volume->bounds, bound_piece(planes, desc->piece_sizes[piece]));
    }
    return PCZ_OK;
}

typedef struct branch_note {
    uint32_t depth; /* zero until its parent is met */
    int32_t place;  /* in the pruned tree; zero, which is solid, if it is dropped */
} branch_note;

static pcz_status check_tree(const pcz_volume *desc, branch_note *notes, pcz_error *error) {
    notes[0].depth = 1;
    for (uint32_t at = 0; at < desc->branch_count; at++) {
        const pcz_branch *branch = &desc->branches[at];
        if (!vec_is_valid(branch->plane.normal) || !isfinite(branch->plane.offset)) {
            return FAIL(error, PCZ_ERROR_ARGUMENT, "the plane of branch %u " NOT_A_COORDINATE, at);
        }
        if (notes[at].depth > PCZ_MAX_TREE_DEPTH) {
            return FAIL(error, PCZ_ERROR_LIMIT, "the plane tree is more than %u deep",
                        PCZ_MAX_TREE_DEPTH);
        }
        const int32_t children[2] = {branch->front, branch->back};
        for (int i = 0; i < 2; i++) {
            if (children[i] <= 0) {
                continue;
            }
            const uint32_t child = (uint32_t)children[i];
            if (child <= at || child >= desc->branch_count || notes[child].depth) {
                return FAIL(error, PCZ_ERROR_ARGUMENT,
                            "branch %u of the plane tree has child %u, which is not a later branch "
                            "or has two parents",
                            at, child);
            }
            notes[child].depth = notes[at].depth + 1;
        }
    }
    return PCZ_OK;
}

static int32_t pruned_child(const pcz_volume *desc, const branch_note *notes, int32_t child) {
    if (child > 0) {
        return notes[child].place;
    }
    return child < 0 && (uint32_t)(-1 - child) == desc->label ? child : 0;
}

/* Numbers the branches that lead to the label, and returns how many there are with the root. */
static uint32_t number_kept_branches(const pcz_volume *desc, branch_note *notes) {
    for (uint32_t at = desc->branch_count; at-- > 1;) {
        notes[at].place = pruned_child(desc, notes, desc->branches[at].front) ||
                          pruned_child(desc, notes, desc->branches[at].back);
    }
    uint32_t kept = 1;
    for (uint32_t at = 1; at < desc->branch_count; at++) {
        notes[at].place = notes[at].place ? (int32_t)kept++ : 0;
    }
    return kept;
}

static pcz_status prune_tree(const pcz_allocator *allocator, const pcz_volume *desc,
                             branch_note *notes, zone_volume **out, pcz_error *error) {
    const bool boxed = !vec_is_zero(desc->box.min) || !vec_is_zero(desc->box.max);
    TRY(boxed ? check_box(&desc->box, error) : PCZ_OK);
    TRY(check_tree(desc, notes, error));
    const uint32_t kept = number_kept_branches(desc, notes);
    zone_volume *volume = *out = allocate_volume(allocator, desc, kept * sizeof(pcz_branch));
    if (!volume) {
        return FAIL_MEMORY(error);
    }
    pcz_branch *branches = (pcz_branch *)(volume + 1);
    for (uint32_t at = 0; at < desc->branch_count; at++) {
        const pcz_branch *branch = &desc->branches[at];
        if (at == 0 || notes[at].place) {
            branches[notes[at].place] =
                (pcz_branch){branch->plane, pruned_child(desc, notes, branch->front),
                             pruned_child(desc, notes, branch->back)};
        }
    }
    volume->desc.box = desc->box;
    volume->desc.branches = branches;
    volume->desc.branch_count = kept;
    volume->desc.label = desc->label;
    volume->bounds = boxed ? desc->box : box_everything();
    return PCZ_OK;
}

static pcz_status create_tree(const pcz_allocator *allocator, const pcz_volume *desc,
                              zone_volume **out, pcz_error *error) {
    if (desc->branch_count == 0 || !desc->branches) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "the plane tree has no branches");
    }
    if (desc->branch_count > PCZ_MAX_BRANCHES) {
        return FAIL(error, PCZ_ERROR_LIMIT, "the plane tree has %u branches; the limit is %u",
                    desc->branch_count, PCZ_MAX_BRANCHES);
    }
    const size_t size = desc->branch_count * sizeof(branch_note);
    branch_note *notes = memory_allocate_zeroed(allocator, size);
    const pcz_status status =
        notes ? prune_tree(allocator, desc, notes, out, error) : FAIL_MEMORY(error);
    memory_release(allocator, notes, size);
    return status;
}

static pcz_status create_box(const pcz_allocator *allocator, const pcz_volume *desc,
                             zone_volume **out, pcz_error *error) {
    if (desc->kind == PCZ_VOLUME_BOX) {
        TRY(check_box(&desc->box, error));
    } else if (!desc->node.bits) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "an enclosure needs a node");
    }
    zone_volume *volume = *out = allocate_volume(allocator, desc, 0);
    if (volume && desc->kind == PCZ_VOLUME_BOX) {
        volume->bounds = volume->desc.box = desc->box;
    }
    return volume ? PCZ_OK : FAIL_MEMORY(error);
}

pcz_status volume_create(const pcz_allocator *allocator, const pcz_volume *desc, zone_volume **out,
                         pcz_error *error) {
    *out = NULL;
    CHECK_RESERVED(desc, error);
    switch (desc->kind) {
    case PCZ_VOLUME_NONE:
        return PCZ_OK;
    case PCZ_VOLUME_BOX:
    case PCZ_VOLUME_ENCLOSURE:
        return create_box(allocator, desc, out, error);
    case PCZ_VOLUME_PIECES:
        return create_pieces(allocator, desc, out, error);
    case PCZ_VOLUME_TREE:
        return create_tree(allocator, desc, out, error);
    default:
        return FAIL(error, PCZ_ERROR_ARGUMENT, "%u is not a kind of volume", desc->kind);
    }
}

void volume_destroy(const pcz_allocator *allocator, zone_volume *volume) {
    if (volume) {
        memory_release(allocator, volume, volume->block_size);
    }
}
