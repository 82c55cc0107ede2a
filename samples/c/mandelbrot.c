/* Draws the Mandelbrot set with a kernel in two dimensions, and writes a PNG. */
#include <culvert/culvert.h>

#include "flags.h"
#include "png.h"
#include "stop.h"

static const char source[] =
    "__kernel void draw(__global uchar* rows, int width, int height, float pixel) {\n"
    "    int x = get_global_id(0), y = get_global_id(1), steps = 0;\n"
    "    if (x >= width || y >= height) return;\n"
    "    float cr = (x - 0.7f * width) * pixel, ci = (y - 0.5f * height) * pixel, r = 0, i = 0;\n"
    "    for (; steps < 256 && r * r + i * i <= 4; steps++) {\n"
    "        float next = r * r - i * i + cr;\n"
    "        i = 2 * r * i + ci;\n"
    "        r = next;\n"
    "    }\n"
    "    rows[y * (width + 1) + 1 + x] = steps == 256 ? 0 : (uchar)(15.9f * sqrt((float)steps));\n"
    "}\n";

enum { width = 1024, height = 768 };
static const double pixel = 3.2 / width;

int main(int argc, char** argv) {
    const char* path = argc > 1 ? argv[argc - 1] : "mandelbrot.png";
    if (argc > 2 || path[0] == '-') refuse(path, "mandelbrot [FILE.png]");

    culvert_context context = NULL;
    culvert_stream stream = NULL;
    culvert_error_set_handler(stop, NULL, NULL);
    culvert_context_open(NULL, &context);
    culvert_context_stream(context, &stream);

    culvert_program program = NULL;
    culvert_kernel draw = NULL;
    culvert_program_create(stream, CULVERT_LANGUAGE_OPENCL, source, &program);
    culvert_program_build(program, NULL);
    culvert_program_kernel(program, "draw", NULL, &draw);

    /* A PNG's rows each start with a zero. */
    static unsigned char host[height * (width + 1)];
    culvert_array rows = NULL;
    culvert_array_create(stream, CULVERT_UINT8, (int64_t[]){height, width + 1}, 2, NULL, &rows);
    culvert_array_fill(stream, culvert_integer(0), rows);

    int64_t grid[6];
    const culvert_scalar arguments[] = {culvert_on_device(rows), culvert_integer(width), culvert_integer(height),
                                        culvert_real(pixel)};
    culvert_kernel_cover(draw, (int64_t[]){width, height}, 2, NULL, 0, grid, 6);
    culvert_kernel_launch(stream, draw, grid[0], grid[1], grid[2], grid[3], grid[4], grid[5], 0, arguments, 4, NULL, 0,
                          NULL);
    culvert_scalar zeros = culvert_integer(0);
    culvert_kernel_total(stream, CULVERT_REDUCTION_SUM, "grey == 0", "grey", arguments, 1, NULL, &zeros);
    culvert_array_download(stream, rows, CULVERT_UINT8, host, sizeof host);
    culvert_context_close(context);

    if (!write_png(path, width, height, host)) {
        perror(path);
        return 1;
    }
    printf("wrote %s: %d x %d\n", path, width, height);
    printf("area of the set: %.1f\n", (double)(zeros.integer - height) * pixel * pixel);
    return 0;
}
