/* The colours that things are drawn in. */
#ifndef PCZ_RENDER_LOOK_H
#define PCZ_RENDER_LOOK_H

#include <pcz/mesh.h>

typedef struct look {
    float color[4], emissive[3];
    bool blended;
    bool stand_in; /* guessed from the name of a texture that the file does not hold */
} look;

look look_of_material(const pcz_material *material);

/* Linear; zones made one after another get hues far apart. */
void look_of_zone(pcz_zone zone, float color[3]);

#endif
