/* What a zone's index is told of a node, and filling an index from nothing. */
#ifndef PCZ_INDEX_ITEMS_H
#define PCZ_INDEX_ITEMS_H

#include "world/world.h"

/* What a float test can lose, as a share of the coordinates in it. Every item is grown by this
 * much, so a plugin needs no tolerance of its own. */
#define FLOAT_SLACK 5e-7

/* An item's box, as vectors. */
typedef struct item_box {
    float4 at, low, high;
    float slack; /* that it was grown by */
} item_box;

/* For bounds at a position of the zone's frame. */
static inline item_box item_box_at(const zone_record *zone, pcz_vec3 position,
                                   const pcz_index_box *extent) {
    const float4 at = zone_floats(zone, position);
    const float4 low = at + float4_of_three(extent->min);
    const float4 high = at + float4_of_three(extent->max);
    const float slack =
        (float)FLOAT_SLACK * float4_sum(float4_max(float4_max(-low, high), float4_abs(at))) +
        zone->least_slack;
    return (item_box){at, low - slack, high + slack, slack};
}

static inline void item_set(pcz_item *out, uint32_t slot, uint32_t mask, const item_box *box) {
    *out = (pcz_item){
        slot,
        mask,
        {{box->low[0], box->low[1], box->low[2]}, {box->high[0], box->high[1], box->high[2]}}};
}

/* Returns how much it was grown by. */
static inline float item_make(const zone_record *zone, uint32_t slot, uint32_t mask,
                              pcz_vec3 position, const pcz_index_box *extent, pcz_item *out) {
    const item_box box = item_box_at(zone, position, extent);
    /* A mask of zero is only met in a replay between a failed update and the next. */
    item_set(out, slot, mask ? mask : 1, &box);
    return box.slack;
}

static inline void zone_note_slack(zone_record *zone, float slack) {
    zone->most_slack = slack > zone->most_slack ? slack : zone->most_slack;
}

/* The usual size of `total` items, of which `count` are new and the rest had `before`. */
float items_usual_size(float before, uint32_t total, const pcz_item *added, uint32_t count);

/* An origin for an index whose contents are near a point. */
pcz_vec3 items_origin_near(pcz_vec3 point);

/* What the index is told of a slot. */
pcz_item item_of_slot(const pcz_world *world, const zone_record *zone, uint32_t slot);

/* The same for a node in any slot, noting its slack in the zone. */
void items_make(const pcz_world *world, zone_record *zone, uint32_t slot, const node_record *owner,
                pcz_item *out);

/* Adds items to an index that no zone uses yet. After a failure it is fit only to be destroyed. */
pcz_status items_fill(const zone_index *index, const pcz_item *items, uint32_t count,
                      uint32_t slot_limit, pcz_error *error);

/* Fills an empty index with all that the zone's present one should hold. */
pcz_status items_replay(const pcz_world *world, const zone_record *zone, zone_index *index,
                        pcz_error *error);

/* Stops a zone's index, whose `apply` has failed. */
void items_give_up(pcz_world *world, zone_record *zone, pcz_status status);

/* Tries again to build stopped indexes, less often each time. */
void items_repair(pcz_world *world);

#endif
