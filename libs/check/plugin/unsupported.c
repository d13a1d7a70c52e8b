/* For systems with no fork. */
#include "base/message.h"

#include <pcz/plugin_check.h>

// NOLINTNEXTLINE(readability-non-const-parameter): the signature is the header's
pcz_status pcz_plugin_check(const pcz_plugin_check_desc *desc, uint32_t *failures,
                            pcz_error *error) {
    (void)desc, (void)failures;
    return FAIL(error, PCZ_ERROR_UNSUPPORTED, "plugins can be checked only on Linux");
}
