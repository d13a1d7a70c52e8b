// NOLINTNEXTLINE(bugprone-reserved-identifier): the C library's switch for madvise
#define _DEFAULT_SOURCE

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <malloc.h>
#elif defined(__linux__)
#include <sys/mman.h>
#include <unistd.h>
#endif

#define PLAIN_ALIGNMENT _Alignof(max_align_t)

#define LARGE_BLOCK ((size_t)64 << 10)

static void *aligned_block(size_t size, size_t align) {
#ifdef _WIN32
    return _aligned_malloc(size, align);
#else
    void *block = NULL;
    return posix_memalign(&block, align, size) == 0 ? block : NULL;
#endif
}

/* Searches jump about in large arrays, and with small pages each jump also misses the TLB. */
static void prefer_huge_pages(char *start, size_t size) {
#ifdef MADV_HUGEPAGE
    const size_t page = (size_t)2 << 20;
    if (start && size >= 2 * page) {
        /* All of it, since realloc has to copy a mapping that advice has split in two. */
        const size_t lead = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);
        (void)madvise(start - lead, lead + size + sizeof(size_t), MADV_HUGEPAGE);
    }
#else
    (void)start, (void)size;
#endif
}

static void *libc_allocate(void *user, size_t size, size_t align) {
    (void)user;
    void *block = align <= PLAIN_ALIGNMENT ? malloc(size) : aligned_block(size, align);
    prefer_huge_pages(block, size);
    return block;
}

static void libc_release(void *user, void *block, size_t size, size_t align) {
    (void)user, (void)size, (void)align;
#ifdef _WIN32
    if (align > PLAIN_ALIGNMENT) {
        _aligned_free(block);
        return;
    }
#endif
    free(block);
}

pcz_allocator memory_allocator_or_default(const pcz_allocator *allocator) {
    if (allocator && allocator->allocate) {
        return *allocator;
    }
    return (pcz_allocator){.allocate = libc_allocate, .release = libc_release};
}

bool memory_allocator_is_whole(const pcz_allocator *allocator) {
    return !allocator || !allocator->allocate == !allocator->release;
}

void *memory_allocate(const pcz_allocator *allocator, size_t size) {
    return allocator->allocate(allocator->user, size ? size : 1, PLAIN_ALIGNMENT);
}

void *memory_allocate_zeroed(const pcz_allocator *allocator, size_t size) {
    void *block = memory_allocate(allocator, size);
    return block ? memset(block, 0, size) : NULL;
}

void *memory_grow(const pcz_allocator *allocator, void *block, size_t size, size_t used,
                  size_t wanted) {
    if (allocator->allocate == libc_allocate && size >= LARGE_BLOCK) {
        void *moved = realloc(block, wanted);
        prefer_huge_pages(moved, wanted);
        return moved;
    }
    void *grown = memory_allocate(allocator, wanted);
    if (grown && block) {
        memcpy(grown, block, used);
        memory_release(allocator, block, size);
    }
    return grown;
}

void *memory_copy(const pcz_allocator *allocator, const void *source, size_t size) {
    void *block = memory_allocate(allocator, size);
    return block && size ? memcpy(block, source, size) : block;
}

void memory_release(const pcz_allocator *allocator, const void *block, size_t size) {
    if (block) {
        allocator->release(allocator->user, (void *)block, size ? size : 1, PLAIN_ALIGNMENT);
    }
}

char *memory_copy_text(const pcz_allocator *allocator, const char *text) {
    return memory_copy(allocator, text, strlen(text) + 1);
}

void memory_release_text(const pcz_allocator *allocator, const char *text) {
    if (text) {
        memory_release(allocator, text, strlen(text) + 1);
    }
}
