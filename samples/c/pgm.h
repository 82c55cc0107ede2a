/* Reads a 28 x 28 PGM image, plain (P2) or binary (P5). */
#ifndef SAMPLES_PGM_H
#define SAMPLES_PGM_H

#include <ctype.h>

#include "mnist.h"

typedef struct {
    input_file file;
    long at;
} pgm;

static inline int pgm_peek(const pgm* in) { return in->at < in->file.size ? in->file.bytes[in->at] : EOF; }

static inline void pgm_skip_comment(pgm* in) {
    if (pgm_peek(in) != '#') return;
    while (pgm_peek(in) != EOF && pgm_peek(in) != '\n' && pgm_peek(in) != '\r') ++in->at;
}

static inline void pgm_skip_blanks(pgm* in) {
    for (pgm_skip_comment(in); isspace(pgm_peek(in)); pgm_skip_comment(in)) ++in->at;
}

static inline int pgm_number(pgm* in, const char* what) {
    pgm_skip_blanks(in);
    if (!isdigit(pgm_peek(in))) reject(in->file.path, "%s is missing or not a number", what);
    int value = 0;
    for (; isdigit(pgm_peek(in)); ++in->at) {
        value = 10 * value + pgm_peek(in) - '0';
        if (value > 65535) reject(in->file.path, "%s is above 65535", what);
    }
    return value;
}

/* One blank ends the header. A pixel can look like the rest of a CRLF or like a comment, so the length decides. */
static inline void pgm_find_pixels(pgm* in, long bytes) {
    const long last = in->file.size - bytes;
    long start = -1;
    do {
        pgm_skip_comment(in);
        const bool carriage = pgm_peek(in) == '\r';
        if (pgm_peek(in) != EOF) ++in->at;
        if (carriage && pgm_peek(in) == '\n' && in->at != last) ++in->at;
        if (start < 0 || in->at <= last) start = in->at;
    } while (in->at < last && pgm_peek(in) == '#');
    if (start > last) reject(in->file.path, "has %ld bytes of pixels, but needs %ld", in->file.size - start, bytes);
    in->at = start;
}

/* Gives each pixel as a share of the maximum. */
static inline void read_pgm(const char* path, float image[area]) {
    pgm in = {read_file(path, false), 2};
    const unsigned char* bytes = in.file.bytes;
    if (in.file.size < 2 || bytes[0] != 'P' || (bytes[1] != '2' && bytes[1] != '5'))
        reject(path, "is not a PGM image, which starts with P2 or P5");
    const int width = pgm_number(&in, "the width");
    const int height = pgm_number(&in, "the height");
    const int maximum = pgm_number(&in, "the maximum");
    if (width != side || height != side) reject(path, "is %d x %d, but must be 28 x 28", width, height);
    if (maximum == 0) reject(path, "the maximum is 0");
    const bool plain = bytes[1] == '2';
    const int depth = maximum > 255 ? 2 : 1;
    if (!plain) pgm_find_pixels(&in, depth * area);
    for (int i = 0; i < area; ++i) {
        int value = plain ? pgm_number(&in, "a pixel") : bytes[in.at++];
        if (!plain && depth == 2) value = value << 8 | bytes[in.at++];
        if (value > maximum) reject(path, "a pixel is %d, above the maximum of %d", value, maximum);
        image[i] = (float)value / (float)maximum;
    }
    pgm_skip_blanks(&in);
    if (pgm_peek(&in) != EOF) reject(path, "has more than 28 x 28 pixels");
    free(in.file.bytes);
}

#endif
