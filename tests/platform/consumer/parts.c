/* Calls one of the other libraries, so that its target has to bring all that it needs. */
#include <pcz/kit/stream.h>
#include <pcz/level_check.h>
#include <pcz/render.h>
#include <pcz/zoning.h>

int main(void) {
#if defined(USES_kit)
    const pcz_status status = pcz_streamer_create(0, 0, 0, 0);
#elif defined(USES_zoning)
    const pcz_status status = pcz_zoning_find(0, 0, 0);
#elif defined(USES_check)
    const pcz_status status = pcz_level_check(0, 0, 0);
#elif defined(USES_render)
    const pcz_status status = pcz_renderer_create(0, 0, 0);
#else
    const pcz_status status = pcz_level_create(0, 0, 0);
#endif
    return status != PCZ_ERROR_ARGUMENT || !pcz_status_text(status);
}
