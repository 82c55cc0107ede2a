/* Reads MNIST's test set from its IDX files, gzipped or not. */
#ifndef SAMPLES_MNIST_H
#define SAMPLES_MNIST_H

#include <sys/stat.h>

#include "input_file.h"

enum { side = 28, area = side * side, classes = 10 };

/* The caller frees both lists. */
typedef struct {
    long count;
    unsigned char* pixels;
    unsigned char* labels;
} examples;

static inline void find_idx(const char* folder, const char* kind, int rank, char path[longest_path]) {
    for (int form = 0; form < 4; ++form) {
        struct stat found;
        snprintf(path, longest_path, "%s/t10k-%s%cidx%d-ubyte%s", folder, kind, "-."[form / 2], rank,
                 form % 2 ? ".gz" : "");
        if (stat(path, &found) == 0 && S_ISREG(found.st_mode)) return;
    }
    reject(folder, "has no t10k-%s-idx%d-ubyte, gzipped or not", kind, rank);
}

static inline long idx_word(const input_file* file, int index) {
    const unsigned char* at = file->bytes + 4 * index;
    return (long)at[0] << 24 | at[1] << 16 | at[2] << 8 | at[3];
}

/* Gives what follows the header. */
static inline input_file read_idx(const char* path, const char* kind, int rank) {
    input_file file = read_file(path, true);
    const long header = 4 + 4 * rank;
    if (file.size < header || idx_word(&file, 0) != 2048 + rank) reject(path, "is not an IDX file of %s", kind);
    if (rank == 3 && (idx_word(&file, 2) != side || idx_word(&file, 3) != side))
        reject(path, "its images are %ld x %ld, but must be 28 x 28", idx_word(&file, 2), idx_word(&file, 3));
    const long count = idx_word(&file, 1);
    const long needed = header + count * (rank == 3 ? area : 1);
    if (file.size != needed) reject(path, "has %ld bytes, but %ld %s need %ld", file.size, count, kind, needed);
    if (count == 0) reject(path, "has no %s", kind);
    file.size -= header;
    memmove(file.bytes, file.bytes + header, file.size);
    return file;
}

static inline examples read_mnist(const char* folder) {
    char path[longest_path];
    find_idx(folder, "images", 3, path);
    const input_file images = read_idx(path, "images", 3);
    find_idx(folder, "labels", 1, path);
    const input_file labels = read_idx(path, "labels", 1);
    if (labels.size != images.size / area)
        reject(path, "has %ld labels for %ld images", labels.size, images.size / area);
    for (long i = 0; i < labels.size; ++i) {
        if (labels.bytes[i] >= classes) reject(path, "has the label %d, which is no digit", labels.bytes[i]);
    }
    return (examples){labels.size, images.bytes, labels.bytes};
}

#endif
