#include "io/idtech/tokens.h"

#include <math.h>
#include <string.h>

enum { LONGEST_QUOTE = 40 };

static bool is_space(char letter) {
    return letter == ' ' || (letter >= '\t' && letter <= '\r') || letter == '\x1a';
}

static bool is_mark(char letter) {
    return letter == '(' || letter == ')' || letter == '{' || letter == '}';
}

static bool at_pair(const tokens *in, char first, char second) {
    return in->rest.size >= 2 && in->rest.bytes[0] == first && in->rest.bytes[1] == second;
}

static bool at_line_end(const tokens *in) {
    return in->rest.size == 0 || in->rest.bytes[0] == '\n' || in->rest.bytes[0] == '\r';
}

static void step(tokens *in) {
    in->line += at_line_end(in) && !at_pair(in, '\r', '\n');
    in->rest.bytes++;
    in->rest.size--;
}

static pcz_status skip_comment(tokens *in) {
    const uint32_t first_line = in->line;
    for (in->rest = span_after(in->rest, 2); !at_pair(in, '*', '/'); step(in)) {
        if (in->rest.size == 0) {
            return FAIL(in->error, PCZ_ERROR_FORMAT,
                        "line %u: the file is cut off inside a comment", first_line);
        }
    }
    in->rest = span_after(in->rest, 2);
    return PCZ_OK;
}

static pcz_status skip_blanks(tokens *in) {
    while (in->rest.size > 0) {
        if (is_space(in->rest.bytes[0])) {
            step(in);
        } else if (at_pair(in, '/', '*')) {
            TRY(skip_comment(in));
        } else if (at_pair(in, '/', '/')) {
            while (!at_line_end(in)) {
                step(in);
            }
        } else {
            break;
        }
    }
    return PCZ_OK;
}

static pcz_status read_string(tokens *in) {
    step(in);
    in->text.bytes++;
    for (; !at_line_end(in) && in->rest.bytes[0] != '"'; step(in)) {
        in->text.size++;
    }
    if (at_line_end(in)) {
        return FAIL(in->error, PCZ_ERROR_FORMAT, "line %u: %s", in->line,
                    in->rest.size ? "a string has no closing quote"
                                  : "the file is cut off inside a string");
    }
    step(in);
    return PCZ_OK;
}

static size_t word_size(span text) {
    size_t size = 1;
    for (; size < text.size; size++) {
        const char letter = text.bytes[size];
        const bool starts_comment = letter == '/' && size + 1 < text.size &&
                                    (text.bytes[size + 1] == '*' || text.bytes[size + 1] == '/');
        if (is_space(letter) || is_mark(letter) || letter == '"' || starts_comment) {
            break;
        }
    }
    return size;
}

pcz_status tokens_advance(tokens *in) {
    TRY(skip_blanks(in));
    in->text = (span){in->rest.bytes, 0};
    if (in->rest.size == 0) {
        in->kind = TOKEN_END;
        return PCZ_OK;
    }
    if (in->rest.bytes[0] == '"') {
        in->kind = TOKEN_STRING;
        return read_string(in);
    }
    in->kind = is_mark(in->rest.bytes[0]) ? TOKEN_MARK : TOKEN_WORD;
    in->text.size = in->kind == TOKEN_MARK ? 1 : word_size(in->rest);
    in->rest = span_after(in->rest, in->text.size);
    return PCZ_OK;
}

pcz_status tokens_begin(tokens *in, arena *memory, span file, pcz_error *error) {
    *in = (tokens){.rest = file, .line = 1, .error = error};
    TRY(span_drop_mark(memory, &in->rest, error));
    return tokens_advance(in);
}

void tokens_enter(tokens *in, const char *block) {
    in->block = block;
    in->block_line = in->line;
}

bool tokens_at(const tokens *in, char mark) {
    return in->kind == TOKEN_MARK && in->text.bytes[0] == mark;
}

pcz_status tokens_unexpected(const tokens *in, const char *wanted) {
    if (in->kind == TOKEN_END || (in->rest.size == 0 && in->block)) {
        return FAIL(in->error, PCZ_ERROR_FORMAT,
                    "line %u: the file is cut off inside %s that starts on line %u", in->line,
                    in->block ? in->block : "the header", in->block ? in->block_line : 1);
    }
    const int shown = in->text.size < LONGEST_QUOTE ? (int)in->text.size : LONGEST_QUOTE;
    return FAIL(in->error, PCZ_ERROR_FORMAT, "line %u: expected %s, but found \"%.*s\"", in->line,
                wanted, shown, in->text.bytes);
}

pcz_status tokens_mark(tokens *in, char mark) {
    const char wanted[] = {'"', mark, '"', '\0'};
    return tokens_at(in, mark) ? tokens_advance(in) : tokens_unexpected(in, wanted);
}

pcz_status tokens_string(tokens *in, const char *what, span *out) {
    *out = in->text;
    const bool is_text = in->kind == TOKEN_STRING && !memchr(out->bytes, '\0', out->size);
    return is_text ? tokens_advance(in) : tokens_unexpected(in, what);
}

pcz_status tokens_integer(tokens *in, const char *what, int32_t low, int32_t high, int32_t *out) {
    double value = 0;
    if (in->kind != TOKEN_WORD || !span_to_number(in->text, &value) || value != floor(value)) {
        return tokens_unexpected(in, what);
    }
    if (value < low || value > high) {
        return FAIL(in->error, PCZ_ERROR_FORMAT,
                    "line %u: %s is %.0f, which is out of range (%d to %d)", in->line, what, value,
                    low, high);
    }
    *out = (int32_t)value;
    return tokens_advance(in);
}

pcz_status tokens_count(tokens *in, const char *what, size_t least_size, uint32_t *out) {
    const uint32_t line = in->line;
    const size_t left = in->rest.size;
    int32_t count = 0;
    TRY(tokens_integer(in, what, 0, INT32_MAX, &count));
    if ((size_t)count > left / least_size) {
        return FAIL(in->error, PCZ_ERROR_FORMAT,
                    "line %u: %s is %d, but the file is cut off before that many", line, what,
                    count);
    }
    *out = (uint32_t)count;
    return PCZ_OK;
}

pcz_status tokens_tuple(tokens *in, uint32_t count, double *out) {
    TRY(tokens_mark(in, '('));
    for (uint32_t i = 0; i < count; i++) {
        if (in->kind != TOKEN_WORD || !span_to_number(in->text, &out[i])) {
            return tokens_unexpected(in, "a number");
        }
        if (fabs(out[i]) > PCZ_MAX_COORDINATE) {
            return tokens_unexpected(in, "a number no larger than 1e15");
        }
        TRY(tokens_advance(in));
    }
    return tokens_mark(in, ')');
}

pcz_status tokens_skip_block(tokens *in) {
    for (size_t depth = 1; depth > 0;) {
        if (in->kind == TOKEN_END) {
            return tokens_unexpected(in, "\"}\"");
        }
        depth += tokens_at(in, '{');
        depth -= tokens_at(in, '}');
        TRY(tokens_advance(in));
    }
    return PCZ_OK;
}
