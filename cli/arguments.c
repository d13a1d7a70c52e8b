#include "cli/arguments.h"

#include "cli/command.h"
#include "cli/terminal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const option common_options[] = {
    {"--json", OPTION_SWITCH, 0, NULL, "print one JSON object a line, and nothing else"},
    {"--help", OPTION_SWITCH, 0, NULL, "print this"},
    {0},
};

/* The command never calls setlocale, so strtod always reads a full stop. */
bool parse_numbers(const char *text, char separator, double *out, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        char *end = NULL;
        out[i] = strtod(text, &end);
        if (end == text || *end != (i + 1 < count ? separator : '\0')) {
            return false;
        }
        text = end + 1;
    }
    return true;
}

static bool parse_ratio(const char *text, double *out) {
    double parts[2];
    if (!parse_numbers(text, '/', parts, 2) && !parse_numbers(text, ':', parts, 2)) {
        return parse_numbers(text, ',', out, 1);
    }
    *out = parts[0] / parts[1];
    return true;
}

static const option *find_in_group(const option *group, const char *name, size_t length) {
    for (const option *each = group; each && each->name; each++) {
        if (strlen(each->name) == length && memcmp(each->name, name, length) == 0) {
            return each;
        }
    }
    return NULL;
}

static const option *find_option(const command *of, const char *name, size_t length) {
    const option *found = find_in_group(common_options, name, length);
    for (uint32_t i = 0; i < MAX_OPTION_GROUPS && !found; i++) {
        found = find_in_group(of->options[i], name, length);
    }
    return found;
}

static int check_value(const command *of, const option *known, const char *text) {
    if (known->kind == OPTION_TEXT) {
        return EXIT_DONE;
    }
    double numbers[3];
    const uint32_t count = known->kind == OPTION_VECTOR ? 3 : 1;
    const bool is_ratio = known->kind == OPTION_RATIO;
    if (is_ratio ? !parse_ratio(text, numbers) : !parse_numbers(text, ',', numbers, count)) {
        return fail_usage(of, "%s takes %s, not '%s'", known->name,
                          count == 3 ? "three numbers, as X,Y,Z"
                          : is_ratio ? "a ratio, as 16/9 or 1.78"
                                     : "a number",
                          text);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!isfinite(numbers[i])) {
            return fail("%s must be finite, not '%s'", known->name, text);
        }
    }
    if (known->kind == OPTION_COUNT &&
        (numbers[0] < 0 || numbers[0] > UINT32_MAX || numbers[0] != floor(numbers[0]))) {
        return fail_usage(of, "%s takes a whole number from 0 to %u, not '%s'", known->name,
                          UINT32_MAX, text);
    }
    return EXIT_DONE;
}

/* Takes "--name", "--name=value" or "--name value", and moves `at` to the last word used. */
static int take_option(arguments *args, int count, char **words, int *at) {
    const command *of = args->command;
    const char *word = words[*at];
    const size_t length = strcspn(word, "=");
    const option *known = find_option(of, word, length);
    if (!known) {
        return fail_usage(of, "%s has no option '%.*s'", of->name, (int)length, word);
    }
    const char *value = word[length] ? word + length + 1 : NULL;
    if (known->kind == OPTION_SWITCH) {
        args->items[args->count++] = (argument){known, ""};
        return value ? fail_usage(of, "%s takes no value", known->name) : EXIT_DONE;
    }
    if (!(known->flags & OPTION_REPEATS) && arguments_has(args, known->name)) {
        return fail_usage(of, "%s is given twice", known->name);
    }
    if (!value && *at + 1 == count) {
        return fail_usage(of, "%s needs a value: %s", known->name, known->placeholder);
    }
    value = value ? value : words[++*at];
    args->items[args->count++] = (argument){known, value};
    return check_value(of, known, value);
}

static int check_operands(const arguments *args) {
    const command *of = args->command;
    uint32_t index = 0;
    for (const char *word = of->operands; word && *word; index++) {
        const size_t length = strcspn(word, " ");
        if (!arguments_operand(args, index)) {
            return fail_usage(of, "%s needs %.*s", of->name, (int)length, word);
        }
        word += length + strspn(word + length, " ");
    }
    const char *extra = arguments_operand(args, index);
    return extra ? fail_usage(of, "%s did not expect '%s'", of->name, extra) : EXIT_DONE;
}

static int check_required(const arguments *args) {
    const command *of = args->command;
    for (uint32_t i = 0; i < MAX_OPTION_GROUPS; i++) {
        for (const option *each = of->options[i]; each && each->name; each++) {
            if ((each->flags & OPTION_REQUIRED) && !arguments_has(args, each->name)) {
                return fail_usage(of, "%s needs %s %s", of->name, each->name, each->placeholder);
            }
        }
    }
    return EXIT_DONE;
}

int arguments_parse(const command *of, int count, char **words, arguments *out) {
    *out = (arguments){.command = of, .items = calloc((size_t)count + 1, sizeof *out->items)};
    if (!out->items) {
        return fail("out of memory");
    }
    bool only_operands = false;
    for (int at = 0; at < count; at++) {
        const char *word = words[at];
        if (only_operands || word[0] != '-' || word[1] == '\0') {
            out->items[out->count++] = (argument){NULL, word};
        } else if (strcmp(word, "--") == 0) {
            only_operands = true;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            out->help = true;
            return EXIT_DONE;
        } else {
            TRY_EXIT(take_option(out, count, words, &at));
        }
    }
    out->json = arguments_has(out, "--json");
    TRY_EXIT(check_operands(out));
    return check_required(out);
}

void arguments_release(arguments *args) {
    free(args->items);
    *args = (arguments){0};
}

const char *arguments_operand(const arguments *args, uint32_t index) {
    for (uint32_t i = 0; i < args->count; i++) {
        if (!args->items[i].option && index-- == 0) {
            return args->items[i].text;
        }
    }
    return NULL;
}

const char *arguments_nth_text(const arguments *args, const char *name, uint32_t index) {
    for (uint32_t i = 0; i < args->count; i++) {
        const argument *item = &args->items[i];
        if (item->option && strcmp(item->option->name, name) == 0 && index-- == 0) {
            return item->text;
        }
    }
    return NULL;
}

const char *arguments_text(const arguments *args, const char *name) {
    return arguments_nth_text(args, name, 0);
}

bool arguments_has(const arguments *args, const char *name) {
    return arguments_text(args, name) != NULL;
}

double arguments_number(const arguments *args, const char *name, double otherwise) {
    const char *text = arguments_text(args, name);
    double number = 0;
    return text && parse_ratio(text, &number) ? number : otherwise;
}

uint32_t arguments_count(const arguments *args, const char *name, uint32_t otherwise) {
    return (uint32_t)arguments_number(args, name, otherwise);
}

pcz_vec3 arguments_vector(const arguments *args, const char *name, pcz_vec3 otherwise) {
    const char *text = arguments_text(args, name);
    double xyz[3];
    return text && parse_numbers(text, ',', xyz, 3) ? (pcz_vec3){xyz[0], xyz[1], xyz[2]}
                                                    : otherwise;
}

int arguments_check_output(const arguments *args, const char *extension) {
    const char *path = arguments_text(args, "-o");
    const char *dot = strrchr(path, '.');
    if (dot && !strchr(dot, '/') && strcasecmp(dot, extension) != 0) {
        return fail_usage(args->command, "%s writes %s files, not '%s'", args->command->name,
                          extension, path);
    }
    return EXIT_DONE;
}

bool path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}
