/* Writes a grey PNG. */
#ifndef SAMPLES_PNG_H
#define SAMPLES_PNG_H

#include <arpa/inet.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

static bool write_chunk(FILE* file, const char* type, const void* data, uint32_t bytes) {
    const uint32_t length = htonl(bytes);
    const uint32_t crc = htonl(crc32(crc32(0, (const Bytef*)type, 4), data, bytes));
    return fwrite(&length, 4, 1, file) == 1 && fwrite(type, 4, 1, file) == 1 && fwrite(data, 1, bytes, file) == bytes &&
           fwrite(&crc, 4, 1, file) == 1;
}

/* Each row is a zero, which means no filter, and then a byte for each pixel. After a failure, errno says why. */
static bool write_png(const char* path, uint32_t width, uint32_t height, const unsigned char* rows) {
    FILE* file = fopen(path, "wb");
    if (file == NULL) return false;
    /* The last five of its 13 bytes: 8 bits of grey, and the defaults. */
    const uint32_t header[] = {htonl(width), htonl(height), htonl(8 << 24), 0};
    const uLong bytes = (uLong)height * (width + 1);
    uLong packed_bytes = compressBound(bytes);
    Bytef* packed = malloc(packed_bytes);
    const bool written = packed != NULL && compress(packed, &packed_bytes, rows, bytes) == Z_OK &&
                         fputs("\x89PNG\r\n\x1a\n", file) >= 0 && write_chunk(file, "IHDR", header, 13) &&
                         write_chunk(file, "IDAT", packed, packed_bytes) && write_chunk(file, "IEND", "", 0);
    free(packed);
    return fclose(file) == 0 && written;
}

#endif
