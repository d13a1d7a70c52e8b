/* The tokens of id Tech 4's text files. Errors name the line. */
#ifndef PCZ_IO_IDTECH_TOKENS_H
#define PCZ_IO_IDTECH_TOKENS_H

#include "io/support/text.h"

typedef enum token_kind { TOKEN_END, TOKEN_WORD, TOKEN_STRING, TOKEN_MARK } token_kind;

typedef struct tokens {
    span rest;
    uint32_t line;
    token_kind kind;
    span text;         /* of the current token, without its quotes */
    const char *block; /* what is being read, for when the file ends too soon */
    uint32_t block_line;
    pcz_error *error;
} tokens;

/* Reads the first token. */
pcz_status tokens_begin(tokens *in, arena *memory, span file, pcz_error *error);
pcz_status tokens_advance(tokens *in);

/* Notes that a block, such as "the model", starts at the current token. */
void tokens_enter(tokens *in, const char *block);

bool tokens_at(const tokens *in, char mark);

/* Always fails, saying that the current token is not what was `wanted`. */
pcz_status tokens_unexpected(const tokens *in, const char *wanted);

/* Each of these reads something and steps past it. */
pcz_status tokens_mark(tokens *in, char mark);
pcz_status tokens_string(tokens *in, const char *what, span *out);
pcz_status tokens_integer(tokens *in, const char *what, int32_t low, int32_t high, int32_t *out);

/* A count of things that each take at least `least_size` bytes of what is left of the file. */
pcz_status tokens_count(tokens *in, const char *what, size_t least_size, uint32_t *out);

/* Numbers in round brackets. */
pcz_status tokens_tuple(tokens *in, uint32_t count, double *out);

/* Steps past the closing brace of a block whose opening one has been read. */
pcz_status tokens_skip_block(tokens *in);

#endif
