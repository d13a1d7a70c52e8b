#include "walk/ranking.h"

#include <string.h>

enum { RUN = 16 };

rank *ranking_begin(const pcz_allocator *allocator, ranking *order, uint32_t count,
                    size_t item_size) {
    return array_reserve(allocator, &order->ranks, 2 * (uint64_t)count + 1) &&
                   array_reserve(allocator, &order->copy, (uint64_t)count * item_size + 1)
               ? order->ranks.items
               : NULL;
}

static inline bool before(const rank *a, const rank *b) {
    return a->key < b->key || (a->key == b->key && a->tie < b->tie);
}

static void insertion_sort(rank *ranks, size_t count) {
    for (size_t i = 1; i < count; i++) {
        const rank next = ranks[i];
        size_t at = i;
        for (; at > 0 && before(&next, &ranks[at - 1]); at--) {
            ranks[at] = ranks[at - 1];
        }
        ranks[at] = next;
    }
}

static void merge(const rank *from, size_t middle, size_t count, rank *to) {
    for (size_t left = 0, right = middle, out = 0; out < count; out++) {
        const bool take_right =
            left == middle || (right < count && before(&from[right], &from[left]));
        to[out] = from[take_right ? right++ : left++];
    }
}

static size_t at_most(size_t value, size_t limit) {
    return value < limit ? value : limit;
}

void ranking_apply(ranking *order, void *items, uint32_t count, size_t item_size) {
    if (count < 2) {
        return;
    }
    rank *sorted = order->ranks.items;
    rank *spare = sorted + count;
    for (size_t start = 0; start < count; start += RUN) {
        insertion_sort(sorted + start, at_most(count - start, RUN));
    }
    for (size_t width = RUN; width < count; width *= 2) {
        for (size_t start = 0; start < count; start += 2 * width) {
            merge(sorted + start, at_most(count - start, width), at_most(count - start, 2 * width),
                  spare + start);
        }
        rank *merged = spare;
        spare = sorted;
        sorted = merged;
    }
    memcpy(order->copy.items, items, count * item_size);
    for (size_t i = 0; i < count; i++) {
        memcpy((char *)items + i * item_size, order->copy.items + sorted[i].position * item_size,
               item_size);
    }
}

void ranking_release(const pcz_allocator *allocator, ranking *order) {
    array_release(allocator, &order->ranks);
    array_release(allocator, &order->copy);
}
