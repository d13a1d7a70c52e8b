/* The list of a level's faults, and the checks that fill it. */
#ifndef PCZ_CHECK_LEVEL_FAULTS_H
#define PCZ_CHECK_LEVEL_FAULTS_H

#include "base/message.h"
#include "check/level/inventory.h"
#include "check/level/words.h"

#include <pcz/level_check.h>

/* `kind` is copied, as the rest is. */
PRINTF_LIKE(5)
pcz_status faults_add(pcz_faults *faults, pcz_log_level severity, const char *kind,
                      const char *subject, const char *format, ...);

/* Each fails only if memory runs out. */
pcz_status check_sizes(const inventory *all, pcz_faults *faults);
pcz_status check_portals(const inventory *all, pcz_faults *faults);
pcz_status check_overlaps(const inventory *all, pcz_faults *faults);
pcz_status check_objects(const inventory *all, pcz_faults *faults);
pcz_status check_reach(const inventory *all, pcz_faults *faults);

#endif
