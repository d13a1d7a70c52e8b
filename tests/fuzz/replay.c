/* Stands in for libFuzzer: gives its target each file that is named, and says what became of it. */
#include "target.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    static uint8_t data[1 << 20];
    for (int i = 1; i < argc; i++) {
        FILE *file = fopen(argv[i], "rb");
        fuzz_require(file != NULL, "cannot read", argv[i]);
        const size_t size = fread(data, 1, sizeof data, file);
        fclose(file);
        /* Of just that size, so that a sanitizer sees a read past its end. */
        uint8_t *copy = malloc(size ? size : 1);
        fuzz_require(copy != NULL, "replay", "no memory");
        printf("%s ", argv[i]);
        fflush(stdout);
        fuzz_accepted = false;
        LLVMFuzzerTestOneInput(memcpy(copy, data, size), size);
        puts(fuzz_accepted ? "accepted" : "refused");
        free(copy);
    }
    return 0;
}
