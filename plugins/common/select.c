#include "common/select.h"

/* Brings the entries below `pivot` to the front, with no branch to mispredict. */
static inline uint32_t partition(item_center *entries, uint32_t count, uint32_t axis, float pivot,
                                 bool or_equal) {
    uint32_t front = 0;
    for (uint32_t i = 0; i < count; i++) {
        const float center = entries[i].center[axis];
        const item_center moved = entries[i];
        entries[i] = entries[front];
        entries[front] = moved;
        front += or_equal ? center <= pivot : center < pivot;
    }
    return front;
}

static float median_of_three(float a, float b, float c) {
    return greater(lesser(a, b), lesser(greater(a, b), c));
}

void centers_select_lowest(item_center *entries, uint32_t count, uint32_t wanted, uint32_t axis) {
    while (wanted > 0 && wanted < count) {
        const float pivot = median_of_three(entries[0].center[axis], entries[wanted].center[axis],
                                            entries[count / 2].center[axis]);
        uint32_t front = partition(entries, count, axis, pivot, false);
        if (front == 0) {
            front = partition(entries, count, axis, pivot, true);
            if (front >= wanted) {
                return;
            }
        }
        if (front > wanted) {
            count = front;
        } else {
            entries += front;
            count -= front;
            wanted -= front;
        }
    }
}

uint32_t centers_widest_axis(const item_center *entries, uint32_t count, uint32_t uncut_axis) {
    pcz_index_box bounds = box_empty();
    for (uint32_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            bounds.min[axis] = lesser(bounds.min[axis], entries[i].center[axis]);
            bounds.max[axis] = greater(bounds.max[axis], entries[i].center[axis]);
        }
    }
    const float sides[3] = {box_side(&bounds, 0), box_side(&bounds, 1), box_side(&bounds, 2)};
    return longest_axis(sides, uncut_axis);
}
