/* Reports the checker's verdicts on one plugin file as a test, in TAP. */
#include <pcz/plugin_check.h>

#include <stdio.h>
#include <string.h>

static void print_verdict(void *user, const pcz_rule_verdict *verdict) {
    uint32_t *count = user;
    printf("%s %u - %s\n# %s\n", verdict->outcome == PCZ_RULE_PASSED ? "ok" : "not ok", ++*count,
           verdict->rule, verdict->message);
}

int main(int argc, char **argv) {
    if (argc == 3 && strcmp(argv[1], "--skip") == 0) {
        printf("1..0 # SKIP %s\n", argv[2]);
        return 0;
    }
    uint32_t count = 0;
    uint32_t failures = 0;
    pcz_error error = {"give one plugin file"};
    const pcz_plugin_check_desc desc = {
        .path = argv[1], .timeout = 60, .report = print_verdict, .user = &count};
    if (argc != 2 || pcz_plugin_check(&desc, &failures, &error) != PCZ_OK) {
        printf("Bail out! %s\n", error.message);
        return 1;
    }
    printf("1..%u\n", count);
    return failures != 0;
}
