/* Rules for the file, its symbols and its tables. */
#include "check/plugin/rule.h"

#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

typedef struct elf_table {
    const void *entries;
    size_t size;
    const char *strings;
} elf_table;

static elf_table find_section(trial *t, uint32_t kind) {
    struct stat status;
    const int file = open(t->subject.path, O_RDONLY);
    const char *bytes = file >= 0 && fstat(file, &status) == 0
                            ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0)
                            : MAP_FAILED;
    if (bytes == MAP_FAILED) {
        trial_fail(t, "%s cannot be read", t->subject.path);
    }
    const ElfW(Ehdr) *header = (const void *)bytes;
    const ElfW(Shdr) *sections = (const void *)(bytes + header->e_shoff);
    for (size_t i = 0; i < header->e_shnum; i++) {
        if (sections[i].sh_type == kind) {
            return (elf_table){bytes + sections[i].sh_offset, sections[i].sh_size,
                               bytes + sections[sections[i].sh_link].sh_offset};
        }
    }
    trial_fail(t, "its section headers are stripped, so its symbols cannot be listed");
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* Linkers, sanitizers and language runtimes add these whatever the author does. */
static bool is_from_toolchain(const char *name) {
    return (name[0] == '_' && name[1] != 'Z') || starts_with(name, "rust_") ||
           strcmp(name, "mangle_path") == 0;
}

static void try_exports(trial *t) {
    const elf_table table = find_section(t, SHT_DYNSYM);
    const ElfW(Sym) *symbols = table.entries;
    for (size_t i = 0; i < table.size / sizeof *symbols; i++) {
        const char *name = table.strings + symbols[i].st_name;
        const int binding = ELF64_ST_BIND(symbols[i].st_info);
        if (symbols[i].st_shndx != SHN_UNDEF && binding == STB_GLOBAL &&
            strcmp(name, "pcz_plugin_entry") != 0 && !is_from_toolchain(name)) {
            trial_fail(t, "it also exports `%s`", name);
        }
    }
}

static void try_unique_symbols(trial *t) {
    const elf_table table = find_section(t, SHT_DYNSYM);
    const ElfW(Sym) *symbols = table.entries;
    for (size_t i = 0; i < table.size / sizeof *symbols; i++) {
        if (ELF64_ST_BIND(symbols[i].st_info) == STB_GNU_UNIQUE) {
            trial_fail(t, "`%s` is a unique symbol, which keeps its code loaded for good",
                       table.strings + symbols[i].st_name);
        }
    }
}

static void try_standalone(trial *t) {
    const elf_table dynamic = find_section(t, SHT_DYNAMIC);
    const ElfW(Dyn) *entries = dynamic.entries;
    for (size_t i = 0; i < dynamic.size / sizeof *entries; i++) {
        if (entries[i].d_tag == DT_NEEDED &&
            starts_with(dynamic.strings + entries[i].d_un.d_val, "libpcz.")) {
            trial_fail(t, "it links %s", dynamic.strings + entries[i].d_un.d_val);
        }
    }
    const elf_table table = find_section(t, SHT_DYNSYM);
    const ElfW(Sym) *symbols = table.entries;
    for (size_t i = 0; i < table.size / sizeof *symbols; i++) {
        const char *name = table.strings + symbols[i].st_name;
        if (symbols[i].st_shndx == SHN_UNDEF && starts_with(name, "pcz_")) {
            trial_fail(t, "it uses the host's `%s`", name);
        }
    }
}

static void try_entry(trial *t) {
    const pcz_plugin *plugin = t->subject.entry(PCZ_ABI);
    if (t->subject.entry(PCZ_ABI) != plugin) {
        trial_fail(t, "a second call gave another table");
    }
    if (!t->subject.entry(PCZ_ABI + 1)) {
        trial_fail(t, "it declines a host with ABI %u.%u", PCZ_ABI_MAJOR, PCZ_ABI_MINOR + 1);
    }
}

static void try_unknown_extensions(trial *t) {
    const char *const ids[] = {"org.example.unheard-of/1", "pcz.order/999", "pcz.order", ""};
    trial_enter(t, "extension");
    for (size_t i = 0; i < sizeof ids / sizeof *ids; i++) {
        if (subject_extension(t->type, ids[i])) {
            trial_fail(t, "`extension` gave a table for the id '%s'", ids[i]);
        }
    }
}

const rule file_rules[] = {
    {
        .name = "loads",
        .demand = "a registry accepts its ABI, tables, names and needs",
        .remedy = "See pcz_plugin and pcz_zone_type in <pcz/plugin.h>",
        .is_gate = true,
    },
    {
        .name = "one-export",
        .demand = "it exports only pcz_plugin_entry",
        .remedy = "Make the rest static, or build with -fvisibility=hidden",
        .try_plugin = try_exports,
    },
    {
        .name = "no-unique-symbols",
        .demand = "it has no unique symbol, so it can be unloaded",
        .remedy = "g++ makes them of inline functions' statics: build with -fno-gnu-unique",
        .try_plugin = try_unique_symbols,
    },
    {
        .name = "standalone",
        .demand = "it does not link the host",
        .remedy = "Build against pcz-plugin, not pcz, and use the services in pcz_host",
        .try_plugin = try_standalone,
    },
    {
        .name = "entry",
        .demand = "pcz_plugin_entry always gives the same table, and serves later minor versions",
        .remedy = "Return a static table whenever host_abi >> 16 is PCZ_ABI_MAJOR",
        .try_plugin = try_entry,
    },
    {
        .name = "unknown-extensions",
        .demand = "`extension` gives null for ids that it does not know",
        .remedy = "Compare the whole id, its revision too, with strcmp",
        .try_type = try_unknown_extensions,
    },
    {0},
};
