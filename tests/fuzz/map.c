/* Fuzzes the reader of .map files, beside a .proc of two areas, a portal and the model "leaf". */
#include "level.h"

static const char proc[] =
    "mapProcFile003 model { \"_area0\" 0 } model { \"_area1\" 0 }"
    "model { \"leaf\" 1 { \"wood\" 3 3"
    "( 0 -32 0 0 0 1 0 0 ) ( 0 32 0 0 0 1 0 0 ) ( 0 0 96 0 0 1 0 0 ) 0 1 2 } }"
    "interAreaPortals { 2 1 4 0 1 ( 0 -32 0 ) ( 0 32 0 ) ( 0 32 96 ) ( 0 -32 96 ) }"
    "nodes { 2 ( 0 0 1 0 ) 1 0 ( 1 0 0 0 ) -2 -1 }";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_write_file("input.map", data, size);
    fuzz_level("input.proc", (pcz_load_desc){.bytes = proc, .byte_count = sizeof proc - 1});
    return 0;
}
