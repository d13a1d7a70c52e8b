/* Fuzzes the reader of glTF, in either form, and what the names and properties of nodes mean. */
#include "level.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static bool has_neighbours;
    if (!has_neighbours) {
        static const uint8_t heights[18] = {0, 1, 0, 2, 0, 3, 0, 4, 0, 5};
        fuzz_write_file("heights.r16", heights, sizeof heights);
        has_neighbours = true;
    }
    fuzz_level("input.gltf", (pcz_load_desc){.bytes = data, .byte_count = size});
    return 0;
}
