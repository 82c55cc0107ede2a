/*
 * Watches: following long work from another thread, and stopping it.
 *
 * A watch covers the calls that start, while it is open, on any stream or scope of its context. Factoring a sparse
 * matrix reports to it, and factoring a dense one heeds it before it starts. Multigrid's set-up heeds it at each level,
 * the iterative methods and the sparse eigensolvers at each step, and the readers of files as they go.
 */
#ifndef CULVERT_WATCH_H
#define CULVERT_WATCH_H

#include "types.h"

/*
 * What watched work is doing. A call may pass through a stage several times.
 * @named WorkStage
 * @reported
 */
typedef int32_t culvert_stage;
enum culvert_stage_value {
    /** No long work is under way. */
    CULVERT_STAGE_IDLE = 0,
    /** Choosing an order of elimination, and planning the factors. */
    CULVERT_STAGE_ORDERING = 1,
    /** Computing the factors. */
    CULVERT_STAGE_FACTORING = 2,
    /** Searching on the CPU for better pivots, where the first were unstable. */
    CULVERT_STAGE_PIVOTING = 3
};

/** Opens a watch, which belongs to the context. */
CULVERT_API culvert_status culvert_watch_open(culvert_context context, culvert_watch* watch);

/** Gives the stage of the work under way, and about what share of that stage is done, from 0 to 1. It never waits. */
CULVERT_API culvert_status culvert_watch_read(culvert_watch watch, culvert_stage* stage, double* fraction);

/**
 * Stops the work under way, and any that starts until the watch is closed. Each such call fails with CULVERT_CANCELLED,
 * and leaves every object as it was. This call does not wait for that.
 */
CULVERT_API culvert_status culvert_watch_cancel(culvert_watch watch);

/** Closes a watch. Work under way goes on, unless it was cancelled. */
CULVERT_API culvert_status culvert_watch_close(culvert_watch watch);

#endif
