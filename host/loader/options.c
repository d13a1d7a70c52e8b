#include "loader/options.h"

#include "base/memory.h"
#include "base/message.h"

#include <pcz/zone.h>

#include <math.h>
#include <string.h>

#define REFUSE(error, ...) FAIL(error, PCZ_ERROR_ARGUMENT, __VA_ARGS__)

static const char *kind_text(pcz_option_kind kind) {
    switch (kind) {
    case PCZ_OPTION_INTEGER:
        return "an integer";
    case PCZ_OPTION_REAL:
        return "a number";
    case PCZ_OPTION_STRING:
        return "a string";
    case PCZ_OPTION_BYTES:
        return "bytes";
    default:
        return "a kind of value that this host does not know";
    }
}

static const pcz_option_info *find_declared(const pcz_type_info *type, const char *name) {
    for (uint32_t i = 0; i < type->option_count; i++) {
        if (strcmp(type->options[i].name, name) == 0) {
            return &type->options[i];
        }
    }
    return NULL;
}

/* Null unless the type declares it, with a kind that fits. */
static const pcz_option_info *find_fitting(const pcz_type_info *type, const pcz_option *option) {
    const pcz_option_info *declared = find_declared(type, option->name);
    if (!declared || declared->kind > PCZ_OPTION_BYTES) {
        return NULL;
    }
    const bool widens = declared->kind == PCZ_OPTION_REAL && option->kind == PCZ_OPTION_INTEGER;
    return declared->kind == option->kind || widens ? declared : NULL;
}

static pcz_status fail_as_unfit(const pcz_type_info *type, const pcz_option *option,
                                pcz_error *error) {
    const pcz_option_info *declared = find_declared(type, option->name);
    if (declared) {
        message_set(error, "the option '%s' takes %s", option->name, kind_text(declared->kind));
    } else {
        message_set(error, "it has no option '%.256s'", option->name);
    }
    message_append(error, "; %s", type->option_count ? "its options are " : "it takes none");
    for (uint32_t i = 0; i < type->option_count; i++) {
        message_append(error, "%s%s (%s)", i ? ", " : "", type->options[i].name,
                       kind_text(type->options[i].kind));
    }
    return PCZ_ERROR_ARGUMENT;
}

bool option_is_hosts(const pcz_option *option) {
    return strcmp(option->name, PCZ_OPTION_VERSION) == 0 ||
           strcmp(option->name, PCZ_OPTION_TURNS) == 0;
}

bool option_fits(const pcz_type_info *type, const pcz_option *option) {
    return find_fitting(type, option) != NULL;
}

pcz_status option_check(const pcz_option *option, uint32_t position, pcz_error *error) {
    if (!option->name) {
        return REFUSE(error, "option %u has no name", position);
    }
    if (option->kind == PCZ_OPTION_REAL && isnan(option->real)) {
        return REFUSE(error, "the option '%s' is NaN", option->name);
    }
    if ((option->kind == PCZ_OPTION_STRING && !option->string) ||
        (option->kind == PCZ_OPTION_BYTES && option->byte_count && !option->bytes)) {
        return REFUSE(error, "the option '%s' has a null value", option->name);
    }
    /* A type has at most 256 options, so the sum of their sizes cannot overflow. */
    if (option->kind == PCZ_OPTION_BYTES && option->byte_count > SIZE_MAX / 512) {
        return FAIL(error, PCZ_ERROR_LIMIT, "the option '%s' has too many bytes", option->name);
    }
    return PCZ_OK;
}

static pcz_status check_in_list(const pcz_type_info *type, const pcz_option *options,
                                uint32_t position, bool drop_unknown, pcz_error *error) {
    const pcz_option *option = &options[position];
    TRY(option_check(option, position, error));
    if (!find_fitting(type, option)) {
        return drop_unknown || option_is_hosts(option) ? PCZ_OK
                                                       : fail_as_unfit(type, option, error);
    }
    for (uint32_t i = 0; i < position; i++) {
        if (strcmp(options[i].name, option->name) == 0) {
            return REFUSE(error, "the option '%s' is given twice", option->name);
        }
    }
    return PCZ_OK;
}

static size_t padded(size_t size) {
    const size_t unit = _Alignof(max_align_t);
    return (size + unit - 1) / unit * unit;
}

static size_t value_size(const pcz_option *option) {
    return option->kind == PCZ_OPTION_STRING  ? strlen(option->string) + 1
           : option->kind == PCZ_OPTION_BYTES ? (size_t)option->byte_count
                                              : 0;
}

static const void *stow(char **room, const void *source, size_t size) {
    char *place = *room;
    *room += padded(size);
    return size ? memcpy(place, source, size) : place;
}

static pcz_option copy_option(const pcz_option *option, pcz_option_kind kind, char **room) {
    pcz_option copy = {.name = stow(room, option->name, strlen(option->name) + 1), .kind = kind};
    if (kind == PCZ_OPTION_INTEGER) {
        copy.integer = option->integer;
    } else if (kind == PCZ_OPTION_REAL) {
        copy.real = option->kind == kind ? option->real : (double)option->integer;
    } else if (kind == PCZ_OPTION_STRING) {
        copy.string = stow(room, option->string, value_size(option));
    } else {
        copy.bytes = stow(room, option->bytes, value_size(option));
        copy.byte_count = option->byte_count;
    }
    return copy;
}

pcz_status options_copy(zone_index *index, const pcz_option *options, uint32_t count,
                        bool drop_unknown, pcz_error *error) {
    const pcz_type_info *type = &index->type->info;
    size_t kept = index->turns > 0;
    size_t data_size = 0;
    for (uint32_t i = 0; i < count; i++) {
        TRY(check_in_list(type, options, i, drop_unknown, error));
        if (find_fitting(type, &options[i])) {
            kept++;
            data_size += padded(strlen(options[i].name) + 1) + padded(value_size(&options[i]));
        }
    }
    if (!kept) {
        return PCZ_OK;
    }
    const size_t array_size = padded(kept * sizeof *options);
    pcz_option *copies = memory_allocate(&index->allocator, array_size + data_size);
    if (!copies) {
        return FAIL_MEMORY(error);
    }
    index->options = copies;
    index->options_size = array_size + data_size;
    char *room = (char *)copies + array_size;
    for (uint32_t i = 0; i < count; i++) {
        const pcz_option_info *declared = find_fitting(type, &options[i]);
        if (declared) {
            copies[index->option_count++] = copy_option(&options[i], declared->kind, &room);
        }
    }
    if (index->turns > 0) {
        copies[index->option_count++] =
            (pcz_option){PCZ_OPTION_TURNS, PCZ_OPTION_INTEGER, .integer = index->turns};
    }
    return PCZ_OK;
}
