/* Reads a whole file, and ends the program with the file's name and the cause if it is no use. */
#ifndef SAMPLES_INPUT_FILE_H
#define SAMPLES_INPUT_FILE_H

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { longest_path = 4096, most_bytes = 256 << 20 };

typedef struct {
    const char* path;
    unsigned char* bytes;
    long size;
} input_file;

__attribute__((noreturn, format(printf, 2, 3))) static inline void reject(const char* path, const char* format, ...) {
    va_list values;
    va_start(values, format);
    fprintf(stderr, "%s: ", path);
    vfprintf(stderr, format, values);
    fprintf(stderr, "\n");
    va_end(values);
    exit(1);
}

/* With `unpack`, a gzipped file is unpacked. The caller frees the bytes. */
static inline input_file read_file(const char* path, bool unpack) {
    FILE* plain = unpack ? NULL : fopen(path, "rb");
    gzFile packed = unpack ? gzopen(path, "rb") : NULL;
    if (!plain && !packed) reject(path, "%s", strerror(errno));
    /* Pages that are never touched cost nothing. */
    input_file file = {path, malloc(most_bytes + 1), 0};
    if (!file.bytes) reject(path, "no memory to read it");
    if (packed) {
        file.size = gzread(packed, file.bytes, most_bytes + 1);
        if (gzclose(packed) != Z_OK || file.size < 0) reject(path, "its gzip data is damaged or cut short");
    } else {
        file.size = (long)fread(file.bytes, 1, most_bytes + 1, plain);
        if (ferror(plain)) reject(path, "%s", strerror(errno));
        fclose(plain);
    }
    if (file.size > most_bytes) reject(path, "is larger than 256 MiB");
    return file;
}

#endif
