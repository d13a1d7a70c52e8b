#include "target.h"

bool fuzz_accepted;

void fuzz_write_file(const char *path, const void *data, size_t size) {
    FILE *file = fopen(path, "wb");
    fuzz_require(file && fwrite(data, 1, size, file) == size && fclose(file) == 0, "cannot write",
                 path);
}

pcz_registry *fuzz_registry(void) {
    static pcz_registry *registry;
    if (!registry) {
        fuzz_require(!pcz_registry_create(NULL, &registry) &&
                         !pcz_registry_load_defaults(registry, NULL, 0),
                     "start", "no plugins");
    }
    return registry;
}
