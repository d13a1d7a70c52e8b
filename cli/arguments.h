/* A command line, checked against the options of its command, so that reading it cannot fail. */
#ifndef PCZ_CLI_ARGUMENTS_H
#define PCZ_CLI_ARGUMENTS_H

#include <pcz/base.h>

typedef enum option_kind {
    OPTION_SWITCH,
    OPTION_TEXT,
    OPTION_NUMBER, /* finite */
    OPTION_RATIO,  /* a number, or two with / or : between */
    OPTION_COUNT,  /* whole, from 0 to UINT32_MAX */
    OPTION_VECTOR  /* X,Y,Z */
} option_kind;

enum { OPTION_REQUIRED = 1 << 0, OPTION_REPEATS = 1 << 1 };

typedef struct option {
    const char *name; /* with its dashes */
    option_kind kind;
    uint32_t flags;
    const char *placeholder; /* for its value, in --help */
    const char *help;
} option;

typedef struct argument {
    const option *option; /* null for an operand */
    const char *text;
} argument;

typedef struct arguments {
    const struct command *command;
    argument *items; /* in the order given */
    uint32_t count;
    bool json, help;
} arguments;

/* The options that every command takes. */
extern const option common_options[];

/* Reads the words after the command's name. Returns an exit status, having said what is wrong.
 * Release `out` whatever the status. */
int arguments_parse(const struct command *of, int count, char **words, arguments *out);
void arguments_release(arguments *args);

const char *arguments_operand(const arguments *args, uint32_t index);
bool arguments_has(const arguments *args, const char *name);

/* Null if it was not given, or not that many times. */
const char *arguments_text(const arguments *args, const char *name);
const char *arguments_nth_text(const arguments *args, const char *name, uint32_t index);

double arguments_number(const arguments *args, const char *name, double otherwise);
uint32_t arguments_count(const arguments *args, const char *name, uint32_t otherwise);
pcz_vec3 arguments_vector(const arguments *args, const char *name, pcz_vec3 otherwise);

/* In any letter case. */
bool path_has_extension(const char *path, const char *extension);

/* Refuses a -o that has some other extension, since it may be the level itself, named by a slip.
 * Returns an exit status. */
int arguments_check_output(const arguments *args, const char *extension);

/* Whether `text` is just `count` numbers with `separator` between them. They may not be finite. */
bool parse_numbers(const char *text, char separator, double *out, uint32_t count);

#endif
