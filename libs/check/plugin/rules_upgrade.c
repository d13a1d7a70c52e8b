/* Rules for <pcz/ext/upgrade.h>. */
#include "check/plugin/rule.h"
#include "check/plugin/strict_host.h"

#include <pcz/ext/upgrade.h>

typedef struct upgrader {
    pcz_upgrade job; /* first */
    guarded_heap memory;
    bool has_no_memory;
} upgrader;

static void *lend(pcz_upgrade *job, size_t size) {
    upgrader *self = (upgrader *)job;
    return self->has_no_memory ? NULL
                               : heap_give(&self->memory, size + !size, _Alignof(max_align_t));
}

static bool is_accepted(const pcz_zone_type *type, const pcz_option *option) {
    for (uint32_t i = 0; option->name && i < type->option_count; i++) {
        const pcz_option_kind kind = type->options[i].kind;
        if (strcmp(type->options[i].name, option->name) == 0) {
            return kind == option->kind ||
                   (kind == PCZ_OPTION_REAL && option->kind == PCZ_OPTION_INTEGER);
        }
    }
    return false;
}

static void judge_sample(trial *t, const pcz_upgrade *job, pcz_status status) {
    if (status != PCZ_OK || job->option_count > job->capacity) {
        trial_fail(t, "`upgrade` refused its own sample, or gave more options than fit");
    }
    for (uint32_t i = 0; i < job->option_count; i++) {
        if (!is_accepted(&t->type->table, &job->options[i])) {
            trial_fail(t, "`upgrade` left '%s', which is not declared, or not as that kind",
                       job->options[i].name ? job->options[i].name : "");
        }
    }
    strict_host_close(strict_host_open(
        t, (host_settings){.options = job->options, .option_count = job->option_count}));
}

/* Only its sample, with memory to spare, has to be taken over. The rest have only to return. */
static void run_upgrade(trial *t, const pcz_ext_upgrade *calls, uint32_t version,
                        const pcz_option *options, uint32_t count, bool has_no_memory) {
    upgrader self = {.job = {sizeof self.job, version, .option_count = count,
                             .capacity = count + t->type->table.option_count, .allocate = lend}};
    heap_open(t, 0, &self.memory);
    self.job.options = lend(&self.job, self.job.capacity * sizeof *options);
    for (uint32_t i = 0; i < count; i++) {
        self.job.options[i] = options[i];
    }
    self.has_no_memory = has_no_memory;
    trial_enter(t, "upgrade");
    const pcz_status status = calls->upgrade(t->type->origin, &self.job);
    if (options == calls->sample_options && version == calls->sample_version && !has_no_memory) {
        judge_sample(t, &self.job, status);
    }
    heap_close(&self.memory);
}

static void try_upgrade(trial *t) {
    const pcz_ext_upgrade *calls = trial_extension(t, PCZ_EXT_UPGRADE, sizeof *calls, 1);
    if (!calls) {
        return;
    }
    const pcz_option *sample = calls->sample_options;
    if (!sample) {
        trial_fail(t, "it has nothing to upgrade: give its table `sample_options`");
    }
    const pcz_option stranger = {"unheard_of", PCZ_OPTION_INTEGER, .integer = 1};
    run_upgrade(t, calls, calls->sample_version, sample, calls->sample_option_count, false);
    run_upgrade(t, calls, calls->sample_version, sample, calls->sample_option_count, true);
    run_upgrade(t, calls, 0, sample, calls->sample_option_count, false);
    run_upgrade(t, calls, calls->sample_version, NULL, 0, false);
    run_upgrade(t, calls, 0, &stranger, 1, false);
}

const rule upgrade_rules[] = {
    {
        .name = "upgrade-extension",
        .demand = "`upgrade` turns an earlier version's options into some that `create` takes",
        .remedy = "Rename or remove each old option, and expect any to be absent",
        .try_type = try_upgrade,
        .faults = FAULT_STATUS | FAULT_BLOCK_OVERRUN,
    },
    {0},
};
