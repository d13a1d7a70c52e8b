/* Hashes of all that can be read from a world, to show that two are alike or that one is as it was.
 * Handles count by their slots, so separate worlds can be compared. */
#ifndef TESTS_SUPPORT_DIGEST_H
#define TESTS_SUPPORT_DIGEST_H

#include <pcz/pcz.h>

/* What has been set. A null world has one too. */
uint64_t digest_settings(const pcz_world *world);

/* What the last update made of it. Lists count in any order, and numbers to a millionth. */
uint64_t digest_outcome(const pcz_world *world);

uint64_t digest_pair(uint64_t first, uint64_t second);
uint64_t digest_point(uint64_t digest, pcz_vec3 point);

#define digest_handle(digest, handle) digest_pair(digest, (handle).bits ? PCZ_SLOT(handle) + 1 : 0)

#endif
