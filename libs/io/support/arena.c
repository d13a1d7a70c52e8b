#include "io/support/arena.h"

#include <stdio.h>
#include <string.h>

enum { ALIGNMENT = 8, SMALLEST_BLOCK = 512, LARGEST_BLOCK = 1 << 20 };

/* AddressSanitizer sees an overrun only at the end of a block, so under it each piece has one. */
#if defined(__SANITIZE_ADDRESS__)
#define BLOCK_FOR_EACH true
#elif defined(__has_feature)
#define BLOCK_FOR_EACH __has_feature(address_sanitizer)
#else
#define BLOCK_FOR_EACH false
#endif

typedef struct arena_block {
    struct arena_block *next;
    size_t size;
} arena_block;

static void *add_block(arena *memory, size_t size) {
    arena_block *block = memory_allocate(&memory->allocator, sizeof *block + size);
    if (!block) {
        return NULL;
    }
    *block = (arena_block){memory->blocks, sizeof *block + size};
    memory->blocks = block;
    memory->total_size += size;
    return block + 1;
}

void *arena_take(arena *memory, size_t count, size_t item_size) {
    if (count > SIZE_MAX / 2 / item_size) {
        return NULL;
    }
    if (BLOCK_FOR_EACH) {
        return add_block(memory, count * item_size);
    }
    const size_t size = count ? (count * item_size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1) : 0;
    if (size > memory->room_size || !memory->room) {
        const size_t wanted = SMALLEST_BLOCK + memory->total_size / 2;
        const size_t block_size = wanted < LARGEST_BLOCK ? wanted : LARGEST_BLOCK;
        if (size > block_size / 4) {
            return add_block(memory, size);
        }
        unsigned char *room = add_block(memory, block_size);
        if (!room) {
            return NULL;
        }
        memory->room = room;
        memory->room_size = block_size;
    }
    void *piece = memory->room;
    memory->room += size;
    memory->room_size -= size;
    return piece;
}

void *arena_zeroed(arena *memory, size_t count, size_t item_size) {
    void *piece = arena_take(memory, count, item_size);
    return piece ? memset(piece, 0, count * item_size) : NULL;
}

void *arena_copy(arena *memory, const void *items, size_t count, size_t item_size) {
    void *piece = arena_take(memory, count, item_size);
    return piece && count ? memcpy(piece, items, count * item_size) : piece;
}

char *arena_text(arena *memory, const char *text, size_t length) {
    char *copy = arena_take(memory, length + 1, 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

char *arena_copy_text(arena *memory, const char *text) {
    return arena_text(memory, text, strlen(text));
}

char *arena_format_list(arena *memory, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *text = length < 0 ? NULL : arena_take(memory, (size_t)length + 1, 1);
    if (text) {
        vsnprintf(text, (size_t)length + 1, format, arguments);
    }
    return text;
}

char *arena_format(arena *memory, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_format_list(memory, format, arguments);
    va_end(arguments);
    return text;
}

void arena_clear(arena *memory) {
    const pcz_allocator allocator = memory->allocator;
    for (arena_block *block = memory->blocks, *next = NULL; block; block = next) {
        next = block->next;
        memory_release(&allocator, block, block->size);
    }
    *memory = (arena){.allocator = allocator};
}

bool arena_tree(arena *memory, uint32_t count, box_of_item box_of, const void *user,
                static_tree *out) {
    double *storage = ARENA_NEW(memory, double, static_tree_size(count) / sizeof(double) + 1);
    return storage && static_tree_build(&memory->allocator, storage, count, box_of, user, out);
}
