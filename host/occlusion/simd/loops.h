/* The kernels, written once over the operations that each instruction set's file defines before it
 * includes this. */
#include "occlusion/simd/drawing.h"
#include "occlusion/simd/testing.h"

const occlusion_kernels KERNELS = {
    .name = KERNELS_NAME,
    .shows = shows,
    .trim = trim,
    .boxes_show = boxes_show,
    .boxes_look_large = boxes_look_large,
    .project = project,
    .prime = prime,
    .deepen = deepen,
    .merge = merge,
    .refresh = refresh,
};
