#include "zoning/borders.h"

#include <stdlib.h>

static int in_order(const void *first, const void *second) {
    const border *a = first, *b = second;
    if (a->pair != b->pair) {
        return a->pair < b->pair ? -1 : 1;
    }
    return a->face != b->face ? (a->face > b->face) - (a->face < b->face)
                              : (a->opening > b->opening) - (a->opening < b->opening);
}

static void sort(border_array *borders) {
    if (borders->count > 1) {
        qsort(borders->items, borders->count, sizeof(border), in_order);
    }
}

static border border_of(uint32_t front, uint32_t back, uint32_t plane, uint32_t index) {
    return (border){pair_key(front, back), 2 * plane + (front > back), index};
}

bool borders_list(const finder *f, border_array *out) {
    out->count = 0;
    for (uint32_t i = 0; i < f->openings.count; i++) {
        const opening *way = &f->openings.items[i];
        if (opening_is_border(f, way) &&
            !array_push(
                &f->allocator, out,
                border_of(opening_label(f, way, 0), opening_label(f, way, 1), way->plane, i))) {
            return false;
        }
    }
    sort(out);
    return true;
}

void borders_merge(border_array *borders, const uint32_t *merged_into) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < borders->count; i++) {
        const border old = borders->items[i];
        const uint32_t front = merged_into[pair_label(old.pair, old.face % 2 == 1)];
        const uint32_t back = merged_into[pair_label(old.pair, old.face % 2 == 0)];
        if (front != back) {
            borders->items[kept++] = border_of(front, back, old.face / 2, old.opening);
        }
    }
    borders->count = kept;
    sort(borders);
}

uint32_t borders_pair_end(const border_array *borders, uint32_t first) {
    uint32_t end = first;
    while (end < borders->count && borders->items[end].pair == borders->items[first].pair) {
        end++;
    }
    return end;
}

uint32_t borders_face_end(const border_array *borders, uint32_t first) {
    const border *all = borders->items;
    uint32_t end = first;
    while (end < borders->count && all[end].pair == all[first].pair &&
           all[end].face == all[first].face) {
        end++;
    }
    return end;
}
