/* The layout of Ogre's PCZTestApp, built the way that its scene manager has you build it: each room
 * makes its own half of every door, and the halves are then linked by where they are.
 */
#ifndef BUILDING_H
#define BUILDING_H

#include <pcz/pcz.h>

/* Two buildings, "east" and "west", of eight rooms each, and two anti-portals outdoors. Every room
 * holds a crate whose id is the room's number, plus 10 in the west. Needs an update after it. */
pcz_status build_sample(pcz_world *world);

#endif
