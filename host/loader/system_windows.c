#include "loader/system.h"

#include "base/memory.h"
#include "base/message.h"

#include <string.h>
#include <wchar.h>
#include <windows.h>

enum { PATH_CAPACITY = sizeof(file_path) };

typedef struct wide_path {
    wchar_t text[PATH_CAPACITY];
} wide_path;

static bool widen(const char *text, wide_path *out) {
    return MultiByteToWideChar(CP_UTF8, 0, text, -1, out->text, PATH_CAPACITY) > 0;
}

static bool narrow(const wchar_t *text, file_path *out) {
    return WideCharToMultiByte(CP_UTF8, 0, text, -1, out->text, PATH_CAPACITY, NULL, NULL) > 0;
}

static pcz_status fail_with_last_error(pcz_error *error) {
    const DWORD code = GetLastError();
    switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
        return FAIL(error, PCZ_ERROR_NOT_FOUND, "No such file or directory");
    case ERROR_MOD_NOT_FOUND:
    case ERROR_PROC_NOT_FOUND:
        return FAIL(error, PCZ_ERROR_PLUGIN, "a library or function that it needs is missing");
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
        return FAIL(error, PCZ_ERROR_IO, "it cannot be read (Windows error %lu)", code);
    default:
        return FAIL(error, PCZ_ERROR_PLUGIN, "it is not a shared library (Windows error %lu)",
                    code);
    }
}

/* Looks for its libraries beside it and in the system, and shows no message box. */
static HMODULE load(const wchar_t *path) {
    DWORD mode = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
    HMODULE module = LoadLibraryExW(
        path, NULL, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    const DWORD code = GetLastError();
    SetThreadErrorMode(mode, NULL);
    SetLastError(code);
    return module;
}

static void open_copy(const wchar_t *path, shared_library *out) {
    wchar_t folder[MAX_PATH + 1];
    if (GetTempPathW(MAX_PATH + 1, folder) && GetTempFileNameW(folder, L"pcz", 0, out->copy)) {
        if (CopyFileW(path, out->copy, FALSE) &&
            SetFileAttributesW(out->copy, FILE_ATTRIBUTE_TEMPORARY)) {
            out->handle = LoadLibraryExW(out->copy, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
        }
        if (!out->handle) {
            system_close_library(out);
        }
    }
}

pcz_status system_open_library(const char *path, bool in_place, shared_library *out,
                               pcz_error *error) {
    *out = (shared_library){0};
    wide_path wide;
    if (!widen(path, &wide) || GetFileAttributesW(wide.text) == INVALID_FILE_ATTRIBUTES) {
        return fail_with_last_error(error);
    }
    /* The original brings in the libraries that lie beside it, or says what is wrong. */
    HMODULE original = load(wide.text);
    if (!original) {
        return fail_with_last_error(error);
    }
    if (!in_place) {
        open_copy(wide.text, out);
    }
    if (out->handle) {
        FreeLibrary(original);
    } else {
        out->handle = original;
    }
    return PCZ_OK;
}

void system_close_library(shared_library *library) {
    if (library->handle) {
        FreeLibrary(library->handle);
    }
    if (library->copy[0]) {
        DeleteFileW(library->copy);
    }
    *library = (shared_library){0};
}

pcz_plugin_entry_fn system_find_entry(const shared_library *library) {
    return (pcz_plugin_entry_fn)(void (*)(void))GetProcAddress(library->handle, "pcz_plugin_entry");
}

pcz_status system_list_folder(const char *folder, name_visitor visit, void *context,
                              pcz_error *error) {
    wide_path pattern;
    if (!widen(folder, &pattern) || wcscat_s(pattern.text, PATH_CAPACITY, L"\\*") != 0) {
        return FAIL(error, PCZ_ERROR_LIMIT, "the path is too long");
    }
    WIN32_FIND_DATAW entry;
    HANDLE listing = FindFirstFileW(pattern.text, &entry);
    if (listing == INVALID_HANDLE_VALUE) {
        return fail_with_last_error(error);
    }
    pcz_status status = PCZ_OK;
    do {
        file_path name;
        status = narrow(entry.cFileName, &name) ? visit(context, name.text) : PCZ_OK;
    } while (status == PCZ_OK && FindNextFileW(listing, &entry));
    FindClose(listing);
    return status;
}

static DWORD attributes_of(const char *path) {
    wide_path wide;
    return widen(path, &wide) ? GetFileAttributesW(wide.text) : INVALID_FILE_ATTRIBUTES;
}

bool system_is_file(const char *path) {
    const DWORD attributes = attributes_of(path);
    return attributes != INVALID_FILE_ATTRIBUTES && !(attributes & FILE_ATTRIBUTE_DIRECTORY);
}

bool system_is_folder(const char *path) {
    const DWORD attributes = attributes_of(path);
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY);
}

bool system_absolute_path(const char *path, file_path *out) {
    wide_path given;
    wide_path full;
    const DWORD length =
        widen(path, &given) ? GetFullPathNameW(given.text, PATH_CAPACITY, full.text, NULL) : 0;
    return length > 0 && length < PATH_CAPACITY && narrow(full.text, out);
}

bool system_own_folder(file_path *out) {
    static const wchar_t here = 0;
    const DWORD by_address =
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    HMODULE module = NULL;
    wide_path path;
    const DWORD length = GetModuleHandleExW(by_address, &here, &module)
                             ? GetModuleFileNameW(module, path.text, PATH_CAPACITY)
                             : 0;
    if (length == 0 || length >= PATH_CAPACITY) {
        return false;
    }
    *wcsrchr(path.text, L'\\') = L'\0';
    return narrow(path.text, out);
}

pcz_status system_environment(const pcz_allocator *allocator, const char *name, char **out) {
    *out = NULL;
    wide_path wide_name;
    const wchar_t *value = widen(name, &wide_name) ? _wgetenv(wide_name.text) : NULL;
    const int size = value ? WideCharToMultiByte(CP_UTF8, 0, value, -1, NULL, 0, NULL, NULL) : 0;
    if (size <= 0) {
        return PCZ_OK;
    }
    *out = memory_allocate(allocator, (size_t)size);
    if (!*out) {
        return PCZ_ERROR_MEMORY;
    }
    WideCharToMultiByte(CP_UTF8, 0, value, -1, *out, size, NULL, NULL);
    return PCZ_OK;
}
