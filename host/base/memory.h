/* Allocation through the caller's allocator. */
#ifndef PCZ_BASE_MEMORY_H
#define PCZ_BASE_MEMORY_H

#include <pcz/base.h>

/* The given allocator, or the C library's if it is null or all zero. */
pcz_allocator memory_allocator_or_default(const pcz_allocator *allocator);

/* Whether it has both functions or neither. Null is fine. */
bool memory_allocator_is_whole(const pcz_allocator *allocator);

/* Aligned for any plain type, or null. A size of zero is taken as one. */
void *memory_allocate(const pcz_allocator *allocator, size_t size);
void *memory_allocate_zeroed(const pcz_allocator *allocator, size_t size);
/* Keeps the first `used` bytes. The C library's allocator does that for a large block by moving its
 * pages, and copies nothing. Null if memory ran out, which leaves the block as it was. */
void *memory_grow(const pcz_allocator *allocator, void *block, size_t size, size_t used,
                  size_t wanted);
void *memory_copy(const pcz_allocator *allocator, const void *source, size_t size);

/* Takes the size that the block was made with. Null is ignored. */
void memory_release(const pcz_allocator *allocator, const void *block, size_t size);

char *memory_copy_text(const pcz_allocator *allocator, const char *text);
void memory_release_text(const pcz_allocator *allocator, const char *text);

/* For the `reserved` array of a descriptor. */
static inline bool memory_words_are_zero(const uint64_t *words, size_t size) {
    uint64_t any = 0;
    for (size_t i = 0; i < size / sizeof *words; i++) {
        any |= words[i];
    }
    return any == 0;
}
#define RESERVED_IS_ZERO(desc) memory_words_are_zero((desc)->reserved, sizeof(desc)->reserved)

#endif
