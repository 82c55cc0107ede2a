/* Reads a command line's flags. */
#ifndef SAMPLES_FLAGS_H
#define SAMPLES_FLAGS_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void refuse(const char* what, const char* usage) {
    fprintf(stderr, "cannot use %s\nusage: %s\n", what, usage);
    exit(2);
}

/* What follows a flag's prefix, or NULL if it has another prefix or nothing follows. */
static inline const char* value_of(const char* flag, const char* prefix) {
    const size_t length = strlen(prefix);
    return strncmp(flag, prefix, length) == 0 && flag[length] != '\0' ? flag + length : NULL;
}

/* The place of a flag's value among some names, which end with NULL. */
static inline int choice(const char* const* names, const char* flag, const char* usage) {
    for (int i = 0; names[i] != NULL; ++i) {
        if (strcmp(names[i], strchr(flag, '=') + 1) == 0) return i;
    }
    refuse(flag, usage);
    return 0;
}

#endif
