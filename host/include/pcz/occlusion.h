/* Occlusion by meshes. A view with PCZ_VIEW_OCCLUSION draws the nearby blockers, and the surfaces
 * of its zones, into a depth buffer of its own, and leaves out what is wholly behind them.
 *
 * A pixel of that buffer counts only when all of it is covered. So nothing is lost that shows
 * through a gap, however thin, whatever the size of your picture. See docs/occlusion.md.
 */
#ifndef PCZ_OCCLUSION_H
#define PCZ_OCCLUSION_H

#include <pcz/geometry.h>
#include <pcz/world.h>

PCZ_BEGIN_DECLS

#define PCZ_MAX_BLOCKER_TRIANGLES (1u << 26)
#define PCZ_MAX_BLOCKER_VERTICES (1u << 28)
#define PCZ_MAX_OCCLUSION_SIDE 4096u

/* A shape of opaque triangles that hides what is behind it. It never changes, and any number of
 * nodes may share it. */
typedef struct pcz_blocker {
    uint64_t bits;
} pcz_blocker;

/* Give the mesh that you draw, or any part of it. A simpler one that you never draw will do, if it
 * hides nothing that yours does not. Vertices at one position are welded. */
typedef struct pcz_blocker_desc {
    const float *positions; /* x, y, z, in the coordinates of the nodes that will have it */
    uint32_t stride;        /* in bytes; zero means that they are packed */
    uint32_t vertex_count;
    const uint32_t *indices; /* three to a triangle, anticlockwise from the front */
    uint32_t triangle_count;
    uint32_t two_sided_count; /* so many of the last triangles hide from behind as well */
    uint64_t reserved[4];
} pcz_blocker_desc;

PCZ_API pcz_status pcz_blocker_create(pcz_world *world, const pcz_blocker_desc *desc,
                                      pcz_blocker *out);

/* Lets it go as soon as no node has it. Until then its handle stays good. */
PCZ_API pcz_status pcz_blocker_release(pcz_world *world, pcz_blocker blocker);

/* Null takes it away. It moves, turns and scales with the node. It hides things only from a view
 * that finds the node, and only while it lies within the node's bounds, which must be finite. */
PCZ_API pcz_status pcz_node_set_blocker(pcz_world *world, pcz_node node, pcz_blocker blocker);

/* No blocker or surface hides an exempt node: one that is drawn through walls, say. */
PCZ_API pcz_status pcz_node_set_exempt(pcz_world *world, pcz_node node, bool exempt);

typedef struct pcz_node_occlusion {
    pcz_blocker blocker;
    bool exempt;
    uint64_t reserved[2];
} pcz_node_occlusion;

PCZ_API pcz_status pcz_node_get_occlusion(const pcz_world *world, pcz_node node,
                                          pcz_node_occlusion *out);

/* Settings, for pcz_view_desc. None of them can make a view leave out what is visible. */
typedef struct pcz_occlusion_desc {
    /* Of the buffer, rounded up to multiples of eight. Zero means 512 and 768, whatever the
     * screen's shape. A child view's is half as large each way. */
    uint32_t width, height;
    /* How many edges of blockers and surfaces a view may draw for each eye, nearest first. Zero
     * means a million. Past it more is listed, and the answer is not `exact`. */
    uint32_t budget;
    /* Nodes that share a bit with this hide things too, though the view's mask leaves them out of
     * the answer. It is for blockers that stand in for something that you draw in another way. */
    uint32_t stand_in_mask;
    /* A node is drawn if its bounds look at least this many of the buffer's rows across. Zero
     * means 8. */
    double least_size;
    /* How finely you will draw the zones' surfaces, as for pcz_view_chunks. May be null. */
    const pcz_detail *detail;
    /* Draws bands of the buffer side by side, with the same answer. May be null. */
    const pcz_jobs *jobs;
    /* "scalar", "sse2", "avx2" or "neon". Null means the fastest. All give the same answer. */
    const char *simd;
    uint64_t reserved[4];
} pcz_occlusion_desc;

typedef struct pcz_depths {
    uint32_t width, height; /* both zero if the view drew no buffer */
    /* Row after row from the top of the screen: how far ahead of the eye, along the view's
     * direction, all of each pixel is covered. Infinity where it is not. */
    const float *depths;
} pcz_depths;

/* The buffer of the view's last run, for its first eye. The view owns the answer until it is next
 * run or asked for depths. */
PCZ_API pcz_status pcz_view_depths(pcz_view *view, const pcz_depths **out);

PCZ_END_DECLS

#endif
