/* Clocks, medians and the size of the process. */
#ifndef PCZ_BENCH_MEASURE_H
#define PCZ_BENCH_MEASURE_H

#include <pcz/common.h>

double measure_thread_us(void);
double measure_wall_us(void);

/* Sorts the values. Zero if there are none. */
double measure_median(double *values, size_t count);

/* Runs `pass` 3 to 25 times, stopping after a quarter of a second (or once, if it takes eight), and
 * gives the median of the thread's time. */
pcz_status measure_passes(pcz_status (*pass)(void *user), void *user, double *us);

/* In bytes. Zero on a system that does not tell. */
double measure_resident(void);
double measure_peak_resident(void);

#endif
