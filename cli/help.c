#include "cli/help.h"

enum { HELP_COLUMN = 26 };

static void finish_row(FILE *stream, int written, const char *help) {
    fprintf(stream, "%*s%s\n", written < HELP_COLUMN - 2 ? HELP_COLUMN - written : 2, "", help);
}

void help_list_commands(FILE *stream, const command *const *commands) {
    fputs("Usage: pcz COMMAND [OPTION]...\n\n"
          "Opens, checks, culls and draws levels made of zones and portals.\n\n"
          "Commands:\n",
          stream);
    for (; *commands; commands++) {
        const command *each = *commands;
        const char *operands = each->operands ? each->operands : "";
        finish_row(stream, fprintf(stream, "  %s %s", each->name, operands), each->summary);
    }
    fputs("\n'pcz COMMAND --help' tells more; 'pcz --version' gives the version.\n"
          "Exit status: 0 done; 1 bad input, or a check found errors; 2 wrong usage.\n",
          stream);
}

static void print_usage(const command *of) {
    printf("Usage: pcz %s", of->name);
    if (of->operands) {
        printf(" %s", of->operands);
    }
    for (uint32_t i = 0; i < MAX_OPTION_GROUPS; i++) {
        for (const option *each = of->options[i]; each && each->name; each++) {
            if (each->flags & OPTION_REQUIRED) {
                printf(" %s %s", each->name, each->placeholder);
            }
        }
    }
    puts(" [OPTION]...");
}

static void print_group(const option *group) {
    for (const option *each = group; each && each->name; each++) {
        const char *placeholder = each->placeholder ? each->placeholder : "";
        const char *repeats = each->flags & OPTION_REPEATS ? "..." : "";
        finish_row(stdout, printf("  %s %s%s", each->name, placeholder, repeats), each->help);
    }
}

void help_describe_command(const command *of) {
    print_usage(of);
    printf("\n%s.\n", of->summary);
    if (of->details) {
        printf("%s\n", of->details);
    }
    puts("\nOptions:");
    for (uint32_t i = 0; i < MAX_OPTION_GROUPS; i++) {
        print_group(of->options[i]);
    }
    print_group(common_options);
}
