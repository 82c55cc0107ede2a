/*
 * Tasks: any calls, such as a solve or the reading of a file, made on a thread of Culvert's so that they can be waited
 * for later, or cancelled.
 */
#ifndef CULVERT_TASK_H
#define CULVERT_TASK_H

#include "types.h"

/**
 * Starts a task, which belongs to the stream's context, and returns at once. The callback is its work, and its status
 * is always CULVERT_OK. It makes its calls on culvert_task_stream, which comes after the work queued on `stream` so far
 * and runs beside what follows. The callback is skipped if the task is cancelled first.
 *
 * The inputs are objects of any kind, and null ones are ignored. The work may use them even if they are closed
 * meanwhile, and a call that would change one waits until the task has ended. A view that the work takes of one belongs
 * to the task's stream. `changed` is null, or one more input, which the work changes. Any later use of that waits too.
 */
CULVERT_API culvert_status culvert_task_start(culvert_stream stream, const culvert_handle* inputs, size_t count,
                                              culvert_handle changed, culvert_callback callback, void* user,
                                              culvert_release release, culvert_task* task);

/** Gives the stream of the task whose work is calling, or else null. It closes when that work returns. */
CULVERT_API culvert_status culvert_task_stream(culvert_stream* stream);

/**
 * Gives the task of the latest reduction that this thread has begun with an _async function, if that was on the CPU,
 * and otherwise null. It can be cancelled, and closes by itself.
 */
CULVERT_API culvert_status culvert_task_latest(culvert_task* task);

/**
 * Asks a task to stop, and does not wait. The call that its work is making, and each later one that has work to do,
 * fails with CULVERT_CANCELLED. Every object stays usable, but an array that such a call was writing has some old
 * values and some new. Tasks that were started on its stream are cancelled with it. It is no mistake if the task has
 * ended or is closed.
 */
CULVERT_API void culvert_task_cancel(culvert_task task);

/**
 * Waits until a task's work has returned and what it queued is done. It fails with CULVERT_CANCELLED if the work was
 * skipped, and with any error from the queued work.
 */
CULVERT_API culvert_status culvert_task_synchronize(culvert_task task);

/** Calls back at that point, with that status, and does not wait. */
CULVERT_API culvert_status culvert_task_on_completion(culvert_task task, culvert_callback callback, void* user,
                                                      culvert_release release);

/** Closes a task, which cancels it. What already waits for it goes on waiting. */
CULVERT_API culvert_status culvert_task_close(culvert_task task);

#endif
