/* Timing whole frames of the renderer. */
#ifndef BENCH_OCCLUSION_FRAMES_H
#define BENCH_OCCLUSION_FRAMES_H

#include <pcz/level.h>

/* The processor time of a cull and its picture, in milliseconds, with the driver's threads. */
double frame_time(const pcz_level *level, pcz_view *view, const pcz_view_desc *desc);

/* Frees what that has kept. */
void frames_end(void);

#endif
