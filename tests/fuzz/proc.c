/* Fuzzes the reader of .proc files. */
#include "level.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_level("input.proc",
               (pcz_load_desc){.bytes = data, .byte_count = size, .flags = PCZ_LOAD_NO_ENTITIES});
    return 0;
}
