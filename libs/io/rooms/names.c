#include "io/rooms/names.h"

#include <string.h>

static span trimmed(span text) {
    while (text.size > 0 && text.bytes[0] == ' ') {
        text = span_after(text, 1);
    }
    while (text.size > 0 && text.bytes[text.size - 1] == ' ') {
        text.size--;
    }
    return text;
}

static span without_copy_marks(span name) {
    for (;;) {
        size_t start = name.size;
        while (start > 0 && name.bytes[start - 1] >= '0' && name.bytes[start - 1] <= '9') {
            start--;
        }
        if (start == name.size || start == 0 || !strchr(".#", name.bytes[start - 1])) {
            return name;
        }
        name.size = start - 1;
    }
}

/* Godot's hints about collision, which mean nothing here. */
static span without_import_hint(span name) {
    static const char *const hints[] = {"-col", "-convcol", "-colonly", "-convcolonly"};
    for (size_t i = 0; i < sizeof hints / sizeof *hints; i++) {
        if (span_ends_with(name, hints[i])) {
            return (span){name.bytes, name.size - strlen(hints[i])};
        }
    }
    return name;
}

node_name node_name_parse(const char *name) {
    static const struct {
        role role;
        const char *suffix, *prefix;
    } spellings[] = {{ROLE_ROOM, "-room", "room_"},
                     {ROLE_GROUP, "-roomgroup", "roomgroup_"},
                     {ROLE_PORTAL, "-portal", "portal_"},
                     {ROLE_BOUND, "-bound", "bound_"}};
    const size_t count = sizeof spellings / sizeof *spellings;
    const span whole = trimmed(span_of(name)), unmarked = without_copy_marks(whole);
    const span bare = without_import_hint(trimmed(unmarked));
    node_name parsed = {ROLE_PLAIN, false, bare, span_after(whole, unmarked.size)};
    for (size_t i = 0; i < count; i++) {
        if (span_ends_with(bare, spellings[i].suffix)) {
            parsed.role = spellings[i].role;
            parsed.stem = trimmed((span){bare.bytes, bare.size - strlen(spellings[i].suffix)});
            return parsed;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (span_starts_with(bare, spellings[i].prefix)) {
            parsed.role = spellings[i].role;
            parsed.by_prefix = true;
            parsed.stem = span_after(bare, strlen(spellings[i].prefix));
        }
    }
    return parsed;
}

/* With a letter added, left out, or swapped with the next. A changed letter is too often another
 * word: roof, root, round. */
static bool is_nearly(span given, const char *word) {
    char text[16];
    const size_t size = strlen(word);
    if (given.size > size + 1 || given.size + 1 < size) {
        return false;
    }
    span_copy_lower(given, text);
    size_t same = 0;
    while (word[same] && text[same] == word[same]) {
        same++;
    }
    const char *a = text + same, *b = word + same;
    return given.size > size   ? strcmp(a + 1, b) == 0
           : given.size < size ? strcmp(a, b + 1) == 0
                               : !*b || (a[0] == b[1] && a[1] == b[0] && strcmp(a + 2, b + 2) == 0);
}

node_name node_name_nearly(node_name plain) {
    size_t start = plain.stem.size;
    while (start > 0 && !strchr("-_. ", plain.stem.bytes[start - 1])) {
        start--;
    }
    const span word = span_after(plain.stem, start);
    plain.role = start < 2                                            ? ROLE_PLAIN
                 : is_nearly(word, "room")                            ? ROLE_ROOM
                 : is_nearly(word, "portal")                          ? ROLE_PORTAL
                 : is_nearly(word, "bound") && !span_is(word, "bond") ? ROLE_BOUND
                                                                      : ROLE_PLAIN;
    plain.stem = trimmed((span){plain.stem.bytes, start ? start - 1 : 0});
    return plain;
}

span stem_without_note(span stem) {
    const char *star = memchr(stem.bytes, '*', stem.size);
    return trimmed((span){stem.bytes, star ? (size_t)(star - stem.bytes) : stem.size});
}
