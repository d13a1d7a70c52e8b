#include "counting_allocator.h"

#include <stdlib.h>
#include <string.h>

/* Lies just before each block. */
typedef struct header {
    void *start;
    size_t size, align;
} header;

static void *allocate(void *user, size_t size, size_t align) {
    counting_allocator *counter = user;
    const size_t number = ++counter->requests;
    if (size == 0 || align == 0 || align > 64 || (align & (align - 1)) != 0) {
        counter->misuses++;
        return NULL;
    }
    if (number >= counter->first_refused && number <= counter->last_refused) {
        counter->refusals++;
        return NULL;
    }
    /* malloc aligns to 8 at least. Padding no more than is needed lets sanitizers see overruns. */
    const size_t padding = sizeof(header) + (align > 8 ? align - 8 : 0);
    unsigned char *start = size < SIZE_MAX / 2 ? malloc(padding + size) : NULL;
    if (!start) {
        return NULL;
    }
    unsigned char *block = start + padding - (uintptr_t)(start + padding) % align;
    memcpy(block - sizeof(header), &(header){start, size, align}, sizeof(header));
    memset(block, 0xa5, size);
    counter->live_blocks++;
    counter->live_bytes += size;
    return block;
}

static void release(void *user, void *block, size_t size, size_t align) {
    counting_allocator *counter = user;
    if (!block) {
        counter->misuses++;
        return;
    }
    header made;
    memcpy(&made, (unsigned char *)block - sizeof(header), sizeof(header));
    if (made.size != size || made.align != align) {
        counter->misuses++;
    }
    counter->live_blocks--;
    counter->live_bytes -= made.size;
    free(made.start);
}

pcz_allocator counting_allocator_api(counting_allocator *counter) {
    return (pcz_allocator){.allocate = allocate, .release = release, .user = counter};
}

void counting_allocator_fail_once(counting_allocator *counter, size_t granted) {
    counter->first_refused = counter->requests + granted + 1;
    counter->last_refused = counter->first_refused;
}

void counting_allocator_fail_from(counting_allocator *counter, size_t granted) {
    counter->first_refused = counter->requests + granted + 1;
    counter->last_refused = SIZE_MAX;
}

void counting_allocator_recover(counting_allocator *counter) {
    counter->first_refused = 0;
    counter->last_refused = 0;
}
