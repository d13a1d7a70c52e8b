#include "loader/upgrade.h"

#include "base/array.h"
#include "base/message.h"
#include "loader/options.h"

#include <pcz/zone.h>

typedef struct lent_block {
    void *start;
    size_t size;
} lent_block;

typedef struct upgrader {
    pcz_upgrade job; /* first */
    const pcz_allocator *allocator;
    ARRAY(lent_block) blocks;
} upgrader;

static void *lend(pcz_upgrade *job, size_t size) {
    upgrader *self = (upgrader *)job;
    void *start = array_reserve(self->allocator, &self->blocks, 1)
                      ? memory_allocate(self->allocator, size)
                      : NULL;
    if (start) {
        array_put(&self->blocks, (lent_block){start, size});
    }
    return start;
}

static pcz_status run_upgrade(zone_index *index, pcz_upgrade *job, const pcz_option *options,
                              uint32_t count, bool drop_unknown, pcz_error *error) {
    const loaded_type *type = index->type;
    const uint32_t capacity = job->capacity = count + type->info.option_count;
    pcz_option *list = job->options = lend(job, capacity * sizeof *options);
    if (!list) {
        return FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < count; i++) {
        list[job->option_count] = options[i];
        job->option_count += !option_is_hosts(&options[i]);
    }
    const pcz_status status = type->upgrade->upgrade(type->origin, job);
    if (status == PCZ_ERROR_MEMORY) {
        return FAIL_MEMORY(error);
    }
    if (status != PCZ_OK || job->option_count > capacity) {
        return FAIL(error, PCZ_ERROR_UNSUPPORTED,
                    "it cannot take over the options of an earlier version%s%s",
                    job->refusal ? ": " : "", job->refusal ? job->refusal : "");
    }
    return options_copy(index, list, job->option_count, drop_unknown, error);
}

static pcz_status read_hosts(const pcz_option *option, uint32_t *turns, uint32_t *version,
                             pcz_error *error) {
    const bool is_turns = strcmp(option->name, PCZ_OPTION_TURNS) == 0;
    const uint32_t most = is_turns ? 3 : UINT32_MAX;
    if (option->kind != PCZ_OPTION_INTEGER || option->integer < 0 || option->integer > most) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "the option '%s' takes an integer from 0 to %u",
                    option->name, most);
    }
    *(is_turns ? turns : version) = (uint32_t)option->integer;
    return PCZ_OK;
}

pcz_status options_take_over(zone_index *index, const pcz_option *options, uint32_t count,
                             const loaded_type *former, pcz_error *error) {
    const pcz_type_info *type = &index->type->info;
    if (count && !options) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "option_count is %u, but the options are null",
                    count);
    }
    const bool is_namesake = former && strcmp(former->info.name, type->name) == 0;
    uint32_t version = is_namesake ? former->info.plugin_version : 0;
    bool all_fit = true;
    for (uint32_t i = 0; i < count; i++) {
        TRY(option_check(&options[i], i, error));
        if (option_is_hosts(&options[i])) {
            TRY(read_hosts(&options[i], &index->turns, &version, error));
        } else {
            all_fit = all_fit && option_fits(type, &options[i]);
        }
    }
    const bool is_old = version ? version < type->plugin_version : !all_fit;
    if (!index->type->upgrade || !is_old || (former && !is_namesake)) {
        return options_copy(index, options, count, former != NULL, error);
    }
    upgrader self = {{sizeof self.job, version, .allocate = lend}, .allocator = &index->allocator};
    const pcz_status status = run_upgrade(index, &self.job, options, count, former != NULL, error);
    for (uint32_t i = 0; i < self.blocks.count; i++) {
        memory_release(self.allocator, self.blocks.items[i].start, self.blocks.items[i].size);
    }
    array_release(self.allocator, &self.blocks);
    return status;
}
