/* Memory that is handed out piece by piece and released all at once. */
#ifndef PCZ_IO_SUPPORT_ARENA_H
#define PCZ_IO_SUPPORT_ARENA_H

#include "base/memory.h"
#include "base/message.h"
#include "geom/static_tree.h"

#include <stdarg.h>

/* An empty one has only its allocator set. */
typedef struct arena {
    pcz_allocator allocator;
    struct arena_block *blocks;
    unsigned char *room;
    size_t room_size, total_size;
} arena;

/* All of these give null if memory ran out. */
void *arena_take(arena *memory, size_t count, size_t item_size); /* not initialised */
void *arena_zeroed(arena *memory, size_t count, size_t item_size);
void *arena_copy(arena *memory, const void *items, size_t count, size_t item_size);
char *arena_text(arena *memory, const char *text, size_t length);
char *arena_copy_text(arena *memory, const char *text);
PRINTF_LIKE(2) char *arena_format(arena *memory, const char *format, ...);
__attribute__((format(printf, 2, 0))) char *arena_format_list(arena *memory, const char *format,
                                                              va_list arguments);

void arena_clear(arena *memory);

#define ARENA_NEW(memory, type, count) ((type *)arena_zeroed(memory, count, sizeof(type)))
#define ARENA_COPY(memory, items, count) arena_copy(memory, items, count, sizeof *(items))

/* A tree that lives in the arena. False if memory ran out. */
bool arena_tree(arena *memory, uint32_t count, box_of_item box_of, const void *user,
                static_tree *out);

#endif
