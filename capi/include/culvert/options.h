/* Options: the modes of an operation. Null stands for the defaults. An operation refuses a key that it lacks. */
#ifndef CULVERT_OPTIONS_H
#define CULVERT_OPTIONS_H

#include "types.h"

/*
 * Each library's header lists its keys, with the type of each in brackets. A bool is the integer 0 or 1. Axes are set
 * by culvert_options_set_integers, texts by culvert_options_add_text, and an array by culvert_options_set_array.
 */
typedef int32_t culvert_option;

/** Makes an empty set of options. It belongs to no context. */
CULVERT_API culvert_status culvert_options_create(culvert_options* options);

/** Sets an option to an integer or to a value of an enumeration. The operation that reads it checks it. */
CULVERT_API culvert_status culvert_options_set_integer(culvert_options options, culvert_option key, int64_t value);

/** Sets an option that has an integer for each axis, such as a stride. One integer serves every axis. */
CULVERT_API culvert_status culvert_options_set_integers(culvert_options options, culvert_option key,
                                                        const int64_t* axes, size_t rank);

/** Sets an option that is a real number, such as a tolerance. The operation that reads it checks it. */
CULVERT_API culvert_status culvert_options_set_real(culvert_options options, culvert_option key, double value);

/** Adds a text to an option that is a list of them, such as a compiler's flags. */
CULVERT_API culvert_status culvert_options_add_text(culvert_options options, culvert_option key, const char* text);

/** Sets an option that is an array. The options do not keep it open, and the operation that reads it checks it. */
CULVERT_API culvert_status culvert_options_set_array(culvert_options options, culvert_option key, culvert_array array);

/** Closes a set of options. */
CULVERT_API culvert_status culvert_options_close(culvert_options options);

#endif
