/* The shortest way through a model's polygon portals, by trying many points of each. */
#ifndef TESTS_ORACLE_SHORTEST_H
#define TESTS_ORACLE_SHORTEST_H

#include "model.h"

/* Distances from one point to points all over every portal. There is room for one at a time. */
typedef struct route_survey route_survey;

const route_survey *survey_from(const model *m, uint32_t zone, pcz_vec3 start,
                                pcz_channels channels);

/* Infinite if there is no way. It is never less than the true length. */
double survey_length(const route_survey *found, uint32_t zone, pcz_vec3 end);

#endif
