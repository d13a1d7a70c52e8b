#include "common/kernels.h"

#include "common/services.h"

#include <string.h>

enum { MAX_USABLE = 3 };

/* Fastest first. */
static uint32_t list_usable(const zone_kernels *usable[MAX_USABLE]) {
    uint32_t count = 0;
#ifdef ZONE_HAS_AVX2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt")) {
        usable[count++] = &zone_kernels_avx2;
    }
#endif
#ifdef ZONE_HAS_SSE2
    usable[count++] = &zone_kernels_sse2;
#endif
#ifdef ZONE_HAS_NEON
    usable[count++] = &zone_kernels_neon;
#endif
    usable[count++] = &zone_kernels_scalar;
    return count;
}

static bool is_known(const char *name) {
    return !strcmp(name, "sse2") || !strcmp(name, "avx2") || !strcmp(name, "neon");
}

pcz_status zone_kernels_choose(const pcz_host *host, const pcz_index_desc *desc,
                               const zone_kernels **out) {
    const pcz_option *option = zone_find_option(desc, "simd");
    const zone_kernels *usable[MAX_USABLE];
    const uint32_t count = list_usable(usable);
    for (uint32_t i = 0; i < count; i++) {
        if (!option || !strcmp(option->string, "auto") ||
            !strcmp(option->string, usable[i]->name)) {
            *out = usable[i];
            return PCZ_OK;
        }
    }
    if (is_known(option->string)) {
        host->write_log(host, PCZ_LOG_ERROR,
                        "option \"simd\" names instructions that this processor or build lacks");
        return PCZ_ERROR_UNSUPPORTED;
    }
    host->write_log(host, PCZ_LOG_ERROR,
                    "option \"simd\" must be auto, scalar, sse2, avx2 or neon");
    return PCZ_ERROR_ARGUMENT;
}
