/* Sends a block of floats through pitched memory and back. */
#include <culvert/culvert.h>
#include <stdio.h>

#include "stop.h"

int main(void) {
    culvert_context context = NULL;
    culvert_stream stream = NULL;
    culvert_error_set_handler(stop, NULL, NULL);
    culvert_context_open(NULL, &context);
    culvert_context_stream(context, &stream);

    enum { count = 11 * 13 * 17 };
    float sent[count];
    float received[count];
    for (int i = 0; i < count; ++i) sent[i] = (float)i;

    culvert_options options = NULL;
    culvert_array block = NULL;
    culvert_options_create(&options);
    culvert_options_set_integer(options, CULVERT_OPTION_LAYOUT, CULVERT_LAYOUT_PITCHED);
    culvert_array_create(stream, CULVERT_FLOAT32, (int64_t[]){11, 13, 17}, 3, options, &block);
    culvert_options_close(options);
    culvert_array_upload(stream, CULVERT_FLOAT32, sent, sizeof sent, block);
    culvert_array_download(stream, block, CULVERT_FLOAT32, received, sizeof received);

    int64_t pitch = 0;
    int same = 0;
    culvert_array_stride(block, 1, &pitch);
    for (int i = 0; i < count; ++i) same += sent[i] == received[i];
    printf("pitch: %d bytes\n%d of %d values came back\n", (int)(pitch * sizeof(float)), same, count);
    culvert_context_close(context);
    return same == count ? 0 : 1;
}
