/* Stands in for libFuzzer, to give its target one input from standard input. */
#include "target.h"

#include <stdio.h>

int main(void) {
    static uint8_t data[1 << 20];
    return LLVMFuzzerTestOneInput(data, fread(data, 1, sizeof data, stdin));
}
