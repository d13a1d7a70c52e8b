/* What volumes, taken together, hold of a box or of a polygon within it. */
#ifndef PCZ_GEOM_COVER_H
#define PCZ_GEOM_COVER_H

#include "geom/polygon.h"
#include "geom/volume.h"

enum { MOST_COVER_PIECES = 8, MOST_COVER_PLANES = 96 };

typedef struct box_cover {
    pcz_box box;
    double hair;   /* a gap between volumes that is thinner than this is closed */
    bool whole;    /* one piece holds it all */
    bool has_more; /* something that may meet the box is not among the pieces */
    uint32_t piece_count;
    uint32_t starts[MOST_COVER_PIECES + 1];
    pcz_plane planes[MOST_COVER_PLANES]; /* only those that cut the box */
} box_cover;

void cover_begin(box_cover *cover, const pcz_box *box);

/* `to_volume` is from the box's coordinates. */
void cover_add(box_cover *cover, const zone_volume *volume, const pcz_transform *to_volume);

void cover_add_piece(box_cover *cover, const pcz_plane *planes, uint32_t count,
                     const pcz_transform *to_volume);

/* Both err towards no. The box must be held with a little to spare. */
bool cover_is_whole(const box_cover *cover);
bool cover_holds_polygon(const box_cover *cover, const polygon *shape);

bool cover_may_meet_polygon(const box_cover *cover, const polygon *shape);

#endif
