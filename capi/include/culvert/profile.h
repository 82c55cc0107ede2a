/*
 * Profiles, which measure the calls that start, while they are open, on any stream or scope of their context. Each
 * function that reads one first waits for the work of the calls that have returned.
 */
#ifndef CULVERT_PROFILE_H
#define CULVERT_PROFILE_H

#include "types.h"

/** Opens a profile, which belongs to the context. */
CULVERT_API culvert_status culvert_profile_open(culvert_context context, culvert_profile* profile);

/** Gives a table as text, with a row for each operation and each label, and the most device time first. */
CULVERT_API culvert_status culvert_profile_table(culvert_profile profile, const char** text);

/**
 * Gives the same rows for a program, one to a line. Single spaces part its fields: 1 for a label and otherwise 0, the
 * calls, the device's nanoseconds, the host's nanoseconds, the bytes, the waits, their nanoseconds, and the name.
 */
CULVERT_API culvert_status culvert_profile_rows(culvert_profile profile, const char** text);

/** Writes a trace that Perfetto opens, in the JSON of the Trace Event Format. It has the latest 262,144 events. */
CULVERT_API culvert_status culvert_profile_write_trace(culvert_profile profile, const char* path);

/** Closes a profile. */
CULVERT_API culvert_status culvert_profile_close(culvert_profile profile);

/**
 * Names the work that is queued on a stream from now until the label is closed, for the profiles that are open and for
 * Nsight. The name has at most 1,024 bytes.
 */
CULVERT_API culvert_status culvert_label_open(culvert_stream stream, const char* name, culvert_label* label);

/** Closes a label, on any thread. */
CULVERT_API culvert_status culvert_label_close(culvert_label label);

#endif
