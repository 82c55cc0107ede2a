/* The log. Culvert never prints: it hands its messages to the loggers that the program has opened. */
#ifndef CULVERT_LOG_H
#define CULVERT_LOG_H

#include "types.h"

/*
 * How much a message of the log matters. The numbers are those of .NET's LogLevel.
 * @named DeviceLogLevel
 * @reported
 */
typedef int32_t culvert_log_level;
enum culvert_log_level_value {
    /** The device that was chosen, compiles, retries after running out of memory, and a solver's change of method. */
    CULVERT_LOG_DEBUG = 1,
    /** A fall-back to the CPU on a machine that has an NVIDIA card. */
    CULVERT_LOG_WARNING = 3
};

/*
 * Takes a message, which is valid until it returns. It runs on a thread of Culvert's that does nothing else, so it may
 * block or call Culvert. While 1,024 messages wait for it, further ones of the debug level are dropped.
 */
typedef void (*culvert_log_callback)(void* user, culvert_log_level level, const char* message);

/** Opens a logger for the messages of a level and above. It first gets the warnings that were written before. */
CULVERT_API culvert_status culvert_logger_open(culvert_log_level least, culvert_log_callback callback, void* user,
                                               culvert_release release, culvert_logger* logger);

/** Closes a logger. It gets no more messages, though one may be under way. */
CULVERT_API culvert_status culvert_logger_close(culvert_logger logger);

/** Writes a message of the debug level, for a binding or an add-on. */
CULVERT_API culvert_status culvert_log_debug(const char* message);

/** Waits up to so many seconds until the loggers have had every message so far, and says whether they have. */
CULVERT_API culvert_status culvert_log_flush(double seconds, culvert_bool* done);

#endif
