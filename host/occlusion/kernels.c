#include "occlusion/kernels.h"

pcz_status occlusion_kernels_choose(const char *name, const occlusion_kernels **out,
                                    pcz_error *error) {
    const occlusion_kernels *usable[3]; /* fastest first */
    uint32_t count = 0;
#ifdef OCCLUSION_HAS_AVX2
    if (__builtin_cpu_supports("avx2")) {
        usable[count++] = &occlusion_avx2;
    }
#endif
#ifdef __x86_64__
    usable[count++] = &occlusion_sse2;
#endif
#ifdef __aarch64__
    usable[count++] = &occlusion_neon;
#endif
    usable[count++] = &occlusion_scalar;
    for (uint32_t i = 0; i < count; i++) {
        if (!name || strcmp(name, usable[i]->name) == 0) {
            *out = usable[i];
            return PCZ_OK;
        }
    }
    if (strcmp(name, "sse2") == 0 || strcmp(name, "avx2") == 0 || strcmp(name, "neon") == 0) {
        return FAIL(error, PCZ_ERROR_UNSUPPORTED, "this processor or build lacks %s", name);
    }
    return FAIL(error, PCZ_ERROR_ARGUMENT, "`simd` must be null, scalar, sse2, avx2 or neon");
}
