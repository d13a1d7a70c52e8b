/* The openings that no portal covers, for the check and for the plan. */
#ifndef PCZ_CHECK_LEVEL_LEAKS_H
#define PCZ_CHECK_LEVEL_LEAKS_H

#include "check/level/faults.h"
#include "check/level/plan.h"

/* Each fails only if memory runs out. */
pcz_status check_leaks(const inventory *all, pcz_faults *faults);
pcz_status plan_draw_leaks(plan *map);

#endif
