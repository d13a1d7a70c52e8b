#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for dladdr
#include "loader/elf_file.h"

#include "base/message.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A linker sets the file's length first, so what it has not written yet reads as zeros. No finished
 * code or table has this many in a row. */
enum { LONGEST_BLANK = 512 };

typedef struct elf_file {
    int descriptor;
    uint64_t size;
    ElfW(Ehdr) header;
} elf_file;

static bool read_at(const elf_file *file, uint64_t offset, void *out, size_t size) {
    return offset <= file->size &&
           pread(file->descriptor, out, size, (off_t)offset) == (ssize_t)size;
}

static bool read_header(int descriptor, elf_file *out) {
    struct stat status;
    *out = (elf_file){.descriptor = descriptor,
                      .size = fstat(descriptor, &status) == 0 ? (uint64_t)status.st_size : 0};
    return read_at(out, 0, &out->header, sizeof out->header) &&
           memcmp(out->header.e_ident, ELFMAG, SELFMAG) == 0;
}

static bool read_section(const elf_file *file, size_t index, ElfW(Shdr) * out) {
    return read_at(file, file->header.e_shoff + index * sizeof *out, out, sizeof *out);
}

/* dlopen would say that there is no such file. A static program cannot tell its own machine. */
static bool is_for_this_machine(const ElfW(Ehdr) * header) {
    static const char here;
    Dl_info own;
    return header->e_phentsize == sizeof(ElfW(Phdr)) &&
           (!dladdr(&here, &own) ||
            ((const ElfW(Ehdr) *)own.dli_fbase)->e_machine == header->e_machine);
}

/* Whether it can be read, and is neither all zeros nor has `longest` of them in a row. */
static bool is_written(const elf_file *file, uint64_t offset, uint64_t size, uint64_t longest) {
    uint64_t zeros = 0;
    for (uint64_t done = 0; done < size;) {
        unsigned char bytes[4096];
        const size_t count = size - done < sizeof bytes ? (size_t)(size - done) : sizeof bytes;
        if (!read_at(file, offset + done, bytes, count)) {
            return false;
        }
        for (size_t i = 0; i < count; i++) {
            zeros = bytes[i] ? 0 : zeros + 1;
            if (zeros == longest) {
                return false;
            }
        }
        done += count;
    }
    return size == 0 || zeros < size;
}

static bool segments_are_whole(const elf_file *file) {
    bool has_dynamic = false;
    for (size_t i = 0; i < file->header.e_phnum; i++) {
        ElfW(Phdr) part;
        if (!read_at(file, file->header.e_phoff + i * sizeof part, &part, sizeof part) ||
            part.p_offset > file->size || part.p_filesz > file->size - part.p_offset) {
            return false;
        }
        has_dynamic = has_dynamic || (part.p_type == PT_DYNAMIC &&
                                      is_written(file, part.p_offset, part.p_filesz, UINT64_MAX));
    }
    return has_dynamic || file->header.e_type != ET_DYN;
}

static bool note_is_written(const elf_file *file, const ElfW(Shdr) * section, bool *is_sealed) {
    ElfW(Nhdr) note;
    if (section->sh_size < sizeof note || !read_at(file, section->sh_offset, &note, sizeof note)) {
        return true;
    }
    const bool is_id = note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof "GNU";
    *is_sealed = *is_sealed || is_id;
    return is_id ? is_written(file, section->sh_offset + sizeof note + note.n_namesz, note.n_descsz,
                              UINT64_MAX)
                 : note.n_namesz + note.n_descsz > 0;
}

static bool section_is_written(const elf_file *file, const ElfW(Shdr) * section, bool *is_sealed) {
    switch (section->sh_type) {
    case SHT_NOTE:
        return note_is_written(file, section, is_sealed);
    case SHT_DYNSYM:
    case SHT_RELA:
    case SHT_REL:
        return is_written(file, section->sh_offset, section->sh_size, LONGEST_BLANK);
    case SHT_GNU_HASH:
    case SHT_STRTAB:
        return section->sh_size <= 1 ||
               is_written(file, section->sh_offset, section->sh_size, UINT64_MAX);
    default:
        /* Code that is aligned to pages may be padded with as many zeros. */
        return !(section->sh_flags & SHF_EXECINSTR) || section->sh_type == SHT_NOBITS ||
               is_written(file, section->sh_offset, section->sh_size,
                          LONGEST_BLANK + section->sh_addralign);
    }
}

static bool sections_are_whole(const elf_file *file, bool *is_sealed) {
    for (size_t i = 1; i < file->header.e_shnum; i++) {
        ElfW(Shdr) section;
        if (!read_section(file, i, &section) ||
            (i == file->header.e_shstrndx && section.sh_type != SHT_STRTAB) ||
            (i + 1 == file->header.e_shnum && section.sh_type == SHT_NULL) ||
            !section_is_written(file, &section, is_sealed)) {
            return false;
        }
    }
    return true;
}

pcz_status elf_fail_unfinished(pcz_error *error) {
    return FAIL(error, PCZ_ERROR_PLUGIN,
                "the file is cut short or half written; is it still being built?");
}

pcz_status elf_check(int file, bool *is_sealed, pcz_error *error) {
    elf_file elf;
    if (!read_header(file, &elf)) {
        return FAIL(error, PCZ_ERROR_PLUGIN, "it is not a shared library");
    }
    if (!is_for_this_machine(&elf.header)) {
        return FAIL(error, PCZ_ERROR_PLUGIN, "it is not a shared library for this machine");
    }
    return segments_are_whole(&elf) && sections_are_whole(&elf, is_sealed)
               ? PCZ_OK
               : elf_fail_unfinished(error);
}

void elf_drop_unique_bindings(int copy) {
    elf_file elf;
    ElfW(Shdr) table = {0};
    for (size_t i = read_header(copy, &elf) ? elf.header.e_shnum : 0;
         i-- > 0 && table.sh_type != SHT_DYNSYM;) {
        (void)read_section(&elf, i, &table);
    }
    for (uint64_t at = 0; table.sh_type == SHT_DYNSYM && at < table.sh_size;
         at += sizeof(ElfW(Sym))) {
        ElfW(Sym) symbol;
        if (read_at(&elf, table.sh_offset + at, &symbol, sizeof symbol) &&
            ELF64_ST_BIND(symbol.st_info) == STB_GNU_UNIQUE) {
            symbol.st_info = ELF64_ST_INFO(STB_WEAK, ELF64_ST_TYPE(symbol.st_info));
            (void)!pwrite(copy, &symbol, sizeof symbol, (off_t)(table.sh_offset + at));
        }
    }
}
