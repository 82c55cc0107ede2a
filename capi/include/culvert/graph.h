/*
 * Graphs: a stream's work, recorded once and replayed at a fraction of the cost of the calls.
 *
 * While a stream records, its calls are checked but not run. It refuses whatever needs the host: transfers, results,
 * waits, events and solvers. It also refuses calls from other threads. A refused call leaves the recording as it was.
 */
#ifndef CULVERT_GRAPH_H
#define CULVERT_GRAPH_H

#include "types.h"

/** Starts recording this thread's calls on a stream. */
CULVERT_API culvert_status culvert_graph_begin(culvert_stream stream, culvert_options options);

/** Stops recording, and makes the graph. It keeps the memory of every array that it uses, even a closed one. */
CULVERT_API culvert_status culvert_graph_end(culvert_stream stream, culvert_graph* graph);

/** Stops recording, if the stream is, and drops what was recorded. Any thread may call it. */
CULVERT_API culvert_status culvert_graph_cancel(culvert_stream stream);

/** Queues a graph's work on any stream of its device. Scalars that were given as arrays are read again. */
CULVERT_API culvert_status culvert_graph_replay(culvert_stream stream, culvert_graph graph);

/** Closes a graph. Replays already queued still run. */
CULVERT_API culvert_status culvert_graph_close(culvert_graph graph);

#endif
