#include "check/level/faults.h"

#include "check/level/leaks.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_MESSAGE = 8 * PCZ_MAX_NAME };

struct pcz_faults {
    pcz_allocator allocator;
    const pcz_level *level; /* while it is being filled */
    ARRAY(pcz_finding) list;
    uint32_t imported; /* the first so many are the level's own findings */
};

static void release_texts(const pcz_allocator *allocator, const pcz_finding *fault) {
    memory_release_text(allocator, fault->kind);
    memory_release_text(allocator, fault->subject);
    memory_release_text(allocator, fault->message);
}

/* Loading numbers a name that is repeated, and the author has never seen those numbers. So this
 * gives the parent of such a node, or null. */
static const char *parent_of_namesake(const pcz_level *level, const char *name) {
    char other[PCZ_MAX_NAME + 8];
    const char *mark = strrchr(name, '#');
    if (mark) {
        snprintf(other, sizeof other, "%.*s", (int)(mark - name), name);
    } else {
        snprintf(other, sizeof other, "%s#2", name);
    }
    pcz_node node;
    pcz_node_desc desc;
    return pcz_level_find(level, other, &node) == PCZ_OK &&
                   pcz_level_find(level, name, &node) == PCZ_OK &&
                   pcz_node_get(pcz_level_world(level), node, &desc) == PCZ_OK
               ? pcz_level_name(level, desc.parent)
               : NULL;
}

static pcz_status add_copy(pcz_faults *faults, pcz_finding fault) {
    char message[MAX_MESSAGE];
    const char *parent = parent_of_namesake(faults->level, fault.subject);
    if (parent) {
        snprintf(message, sizeof message, "(the one under '%s') %s", parent, fault.message);
        fault.message = message;
    }
    const pcz_allocator *allocator = &faults->allocator;
    fault.kind = memory_copy_text(allocator, fault.kind);
    fault.subject = memory_copy_text(allocator, fault.subject);
    fault.message = memory_copy_text(allocator, fault.message);
    if (fault.kind && fault.subject && fault.message &&
        array_push(allocator, &faults->list, fault)) {
        return PCZ_OK;
    }
    release_texts(allocator, &fault);
    return PCZ_ERROR_MEMORY;
}

pcz_status faults_add(pcz_faults *faults, pcz_log_level severity, const char *kind,
                      const char *subject, const char *format, ...) {
    /* The importer knows more of how a fault came about, so its words stand. */
    for (uint32_t i = 0; i < faults->imported; i++) {
        pcz_finding *known = &faults->list.items[i];
        if (strcmp(known->subject, subject) == 0 && strcmp(known->kind, kind) == 0) {
            known->severity = severity == PCZ_LOG_ERROR ? severity : known->severity;
            return PCZ_OK;
        }
    }
    char message[MAX_MESSAGE];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    return add_copy(faults, (pcz_finding){severity, kind, subject, message, {0}});
}

static pcz_status run_checks(const inventory *all, pcz_faults *faults) {
    const pcz_finding *finding = NULL;
    for (uint32_t i = 0; (finding = pcz_level_finding(all->level, i)); i++) {
        if (finding->severity != PCZ_LOG_INFO) {
            TRY(add_copy(faults, *finding));
        }
    }
    faults->imported = faults->list.count;
    TRY(check_sizes(all, faults));
    TRY(check_portals(all, faults));
    TRY(check_overlaps(all, faults));
    TRY(check_objects(all, faults));
    TRY(check_leaks(all, faults));
    return check_reach(all, faults);
}

static pcz_status find_faults(const inventory *all, pcz_faults **out, pcz_error *error) {
    pcz_faults *faults = memory_allocate(&all->allocator, sizeof *faults);
    if (!faults) {
        return FAIL_MEMORY(error);
    }
    *faults = (pcz_faults){.allocator = all->allocator, .level = all->level};
    if (run_checks(all, faults) != PCZ_OK) {
        pcz_faults_destroy(faults);
        return FAIL_MEMORY(error);
    }
    *out = faults;
    return PCZ_OK;
}

pcz_status pcz_level_check(const pcz_level *level, pcz_faults **out, pcz_error *error) {
    if (!level || !out) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "a check needs a level and somewhere to answer");
    }
    *out = NULL;
    inventory all;
    pcz_status status = inventory_take(level, &all, error);
    if (status == PCZ_OK) {
        status = find_faults(&all, out, error);
    }
    inventory_release(&all);
    return status;
}

const pcz_finding *pcz_faults_get(const pcz_faults *faults, uint32_t index) {
    return faults && index < faults->list.count ? &faults->list.items[index] : NULL;
}

void pcz_faults_destroy(pcz_faults *faults) {
    if (!faults) {
        return;
    }
    const pcz_allocator allocator = faults->allocator;
    for (uint32_t i = 0; i < faults->list.count; i++) {
        release_texts(&allocator, &faults->list.items[i]);
    }
    array_release(&allocator, &faults->list);
    memory_release(&allocator, faults, sizeof *faults);
}
