/* An allocator that keeps accounts, and fails when told to. It is safe on any thread. */
#ifndef TESTS_SUPPORT_COUNTING_ALLOCATOR_H
#define TESTS_SUPPORT_COUNTING_ALLOCATOR_H

#include <pcz/base.h>
#include <stdatomic.h>

/* Start it at all zero. */
typedef struct counting_allocator {
    atomic_size_t requests; /* refused ones too */
    atomic_size_t refusals;
    atomic_size_t live_blocks;
    atomic_size_t live_bytes;
    atomic_size_t misuses; /* requests and releases that broke the rules of pcz_allocator */
    size_t first_refused, last_refused; /* request numbers, counted from one */
} counting_allocator;

pcz_allocator counting_allocator_api(counting_allocator *counter);

/* Grants `granted` more requests and refuses the next: only that one, or all from then on. */
void counting_allocator_fail_once(counting_allocator *counter, size_t granted);
void counting_allocator_fail_from(counting_allocator *counter, size_t granted);
void counting_allocator_recover(counting_allocator *counter);

#endif
