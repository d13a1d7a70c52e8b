#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for MAP_ANONYMOUS
#include "check/plugin/guarded_heap.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define ARENA_SIZE ((size_t)1 << 30) /* address space only */

enum { FENCE_SIZE = 64, FENCE_BYTE = 0xFE, RELEASED_BYTE = 0xDD, MAX_ALIGNMENT = 64 };

void heap_open(trial *t, unsigned char filler, guarded_heap *out) {
    void *base = mmap(NULL, ARENA_SIZE, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (base == MAP_FAILED) {
        trial_fail(t, "the checker ran out of address space");
    }
    *out = (guarded_heap){.trial = t, .base = base, .filler = filler};
}

static bool is_all(const unsigned char *bytes, size_t size, unsigned char value) {
    return bytes[0] == value && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static void inspect(guarded_heap *a, const heap_block *block) {
    if (block->live) {
        TRIAL_FAULT(a->trial, FAULT_LEAK, "a block of %zu bytes is still held after `%s`",
                    block->size, a->trial->board->call);
    } else if (!is_all(block->start, block->size, RELEASED_BYTE)) {
        TRIAL_FAULT(a->trial, FAULT_BLOCK_OVERRUN,
                    "a block of %zu bytes was written to after its release", block->size);
    }
    if (!is_all(block->start - FENCE_SIZE, FENCE_SIZE, FENCE_BYTE) ||
        !is_all(block->start + block->size, FENCE_SIZE, FENCE_BYTE)) {
        TRIAL_FAULT(a->trial, FAULT_BLOCK_OVERRUN, "it wrote outside a block of %zu bytes",
                    block->size);
    }
}

void heap_close(guarded_heap *a) {
    for (uint32_t i = 0; i < a->blocks.count; i++) {
        inspect(a, &a->blocks.items[i]);
    }
    const pcz_allocator allocator = memory_allocator_or_default(NULL);
    array_release(&allocator, &a->blocks);
    munmap(a->base, ARENA_SIZE);
}

void *heap_give(guarded_heap *a, size_t size, size_t align) {
    if (size == 0 || align == 0 || align > MAX_ALIGNMENT || (align & (align - 1)) != 0) {
        TRIAL_FAULT(a->trial, FAULT_BAD_REQUEST, "`%s` asked for %zu bytes aligned to %zu",
                    a->trial->board->call, size, align);
        return NULL;
    }
    /* An odd multiple of the alignment, so that code which counts on more is found out. */
    const size_t place = ((a->used + FENCE_SIZE + align - 1) / align | 1) * align;
    if (place + FENCE_SIZE > ARENA_SIZE || size > ARENA_SIZE - FENCE_SIZE - place) {
        return NULL;
    }
    const heap_block block = {a->base + place, size, align, true};
    const pcz_allocator allocator = memory_allocator_or_default(NULL);
    if (!array_push(&allocator, &a->blocks, block)) {
        return NULL;
    }
    a->used = place + size + FENCE_SIZE;
    memset(block.start - FENCE_SIZE, FENCE_BYTE, FENCE_SIZE);
    memset(block.start + size, FENCE_BYTE, FENCE_SIZE);
    return memset(block.start, a->filler, size);
}

static int compare_with_block(const void *start, const void *block) {
    const uintptr_t other = (uintptr_t)((const heap_block *)block)->start;
    return ((uintptr_t)start > other) - ((uintptr_t)start < other);
}

void heap_take_back(guarded_heap *a, void *start, size_t size, size_t align) {
    trial *t = a->trial;
    heap_block *block = a->blocks.count ? bsearch(start, a->blocks.items, a->blocks.count,
                                                  sizeof *block, compare_with_block)
                                        : NULL;
    if (!block || !block->live) {
        TRIAL_FAULT(t, FAULT_BAD_REQUEST, "`%s` released a block %s", t->board->call,
                    block ? "twice" : "that this index's host did not give");
        return;
    }
    if (block->size != size || block->align != align) {
        TRIAL_FAULT(t, FAULT_BAD_REQUEST,
                    "a block of %zu bytes aligned to %zu was released as %zu aligned to %zu",
                    block->size, block->align, size, align);
    }
    block->live = false;
    memset(block->start, RELEASED_BYTE, block->size);
}

void heap_set_writable(guarded_heap *a, bool writable) {
    if (mprotect(a->base, a->used, writable ? PROT_READ | PROT_WRITE : PROT_READ) != 0) {
        trial_fail(a->trial, "the checker cannot protect the index's memory");
    }
    a->trial->board->guarded = writable ? NULL : "the index's memory";
}
