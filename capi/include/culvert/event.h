/* Events, which are points in a stream, and callbacks for finished work. */
#ifndef CULVERT_EVENT_H
#define CULVERT_EVENT_H

#include "types.h"

/** Makes an event that happens when the work queued so far is done. */
CULVERT_API culvert_status culvert_event_record(culvert_stream stream, culvert_event* event);

/** Closes an event. What already waits for it goes on waiting. */
CULVERT_API culvert_status culvert_event_close(culvert_event event);

/** Says whether an event has happened. */
CULVERT_API culvert_status culvert_event_is_done(culvert_event event, culvert_bool* done);

/** Waits until an event has happened. */
CULVERT_API culvert_status culvert_event_synchronize(culvert_event event);

/** Waits for two events of one device, and gives the seconds from the first to the second. */
CULVERT_API culvert_status culvert_event_elapsed(culvert_event start, culvert_event end, double* seconds);

/** Calls back once an event has happened, and does not wait. */
CULVERT_API culvert_status culvert_event_on_completion(culvert_event event, culvert_callback callback, void* user,
                                                       culvert_release release);

/** Makes a stream's later work wait for an event. The call itself waits only for an event of another device. */
CULVERT_API culvert_status culvert_stream_wait_for(culvert_stream stream, culvert_event event);

/** Calls back once the work queued so far is done, and does not wait. */
CULVERT_API culvert_status culvert_stream_on_completion(culvert_stream stream, culvert_callback callback, void* user,
                                                        culvert_release release);

#endif
