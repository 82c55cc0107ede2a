/* Reads handwritten digits with a trained LeNet. */
#include <culvert/culvert.h>

#include "flags.h"
#include "mnist.h"
#include "pgm.h"
#include "stop.h"

static const char usage[] =
    "lenet --weights=DIR [--algorithm=auto|gemm|fft|winograd|direct] [--mnist=DIR] [IMAGE.pgm...]\n"
    "The weights are NVIDIA's, and cannot come with Culvert. DIR is mnistCUDNN/data in NVIDIA's cuDNN samples.\n"
    "With no image and no --mnist, the three images in that folder are read.";

/* In the order of their enumeration. */
static const char* const algorithms[] = {"auto", "gemm", "fft", "winograd", "direct", NULL};

typedef struct {
    culvert_array weights;
    culvert_array bias;
} layer;

typedef struct {
    culvert_stream stream;
    culvert_options options;
    layer conv1, conv2, ip1, ip2;
} network;

static culvert_array read_floats(culvert_stream stream, const char* path, const int64_t* shape, size_t rank) {
    culvert_array array = NULL;
    int64_t bytes = 0;
    culvert_array_create(stream, CULVERT_FLOAT32, shape, rank, NULL, &array);
    culvert_array_integer(array, CULVERT_ARRAY_BYTES, &bytes);
    const input_file file = read_file(path, false);
    if (file.size != bytes) reject(path, "has %ld bytes, but its %ld floats need %ld", file.size, bytes / 4, bytes);
    culvert_array_upload(stream, CULVERT_FLOAT32, file.bytes, bytes, array);
    free(file.bytes);
    return array;
}

static layer read_layer(culvert_stream stream, const char* folder, const char* name, const int64_t* shape,
                        size_t rank) {
    char path[longest_path];
    snprintf(path, sizeof path, "%s/%s.bin", folder, name);
    culvert_array weights = read_floats(stream, path, shape, rank);
    snprintf(path, sizeof path, "%s/%s.bias.bin", folder, name);
    return (layer){weights, read_floats(stream, path, shape, 1)};
}

static void classify(const network* net, const float* images, long count, float* probabilities) {
    const int64_t window = 2;
    culvert_context scope = NULL;
    culvert_stream on = NULL;
    culvert_array x = NULL;
    culvert_context_open_scope(net->stream, &scope);
    culvert_context_stream(scope, &on);
    culvert_array_create(on, CULVERT_FLOAT32, (int64_t[]){count, 1, side, side}, 4, NULL, &x);
    culvert_array_upload(on, CULVERT_FLOAT32, images, count * area * sizeof(float), x);
    culvert_dnn_convolution(on, x, net->conv1.weights, net->conv1.bias, net->options, &x);
    culvert_dnn_pooling(on, CULVERT_POOLING_MAX, x, &window, 1, NULL, &x);
    culvert_dnn_convolution(on, x, net->conv2.weights, net->conv2.bias, net->options, &x);
    culvert_dnn_pooling(on, CULVERT_POOLING_MAX, x, &window, 1, NULL, &x);
    culvert_dnn_linear(on, x, net->ip1.weights, net->ip1.bias, NULL, &x);
    culvert_dnn_activation(on, CULVERT_ACTIVATION_RELU, x, NULL, &x);
    culvert_dnn_lrn(on, x, 5, NULL, &x);
    culvert_dnn_linear(on, x, net->ip2.weights, net->ip2.bias, NULL, &x);
    culvert_dnn_softmax(on, x, 1, &x);
    culvert_array_download(on, x, CULVERT_FLOAT32, probabilities, count * classes * sizeof(float));
    culvert_context_close(scope);
}

static int likeliest(const float* probabilities) {
    int best = 0;
    for (int i = 1; i < classes; ++i) best = probabilities[i] > probabilities[best] ? i : best;
    return best;
}

static void show(const network* net, const char* path) {
    float image[area];
    float probabilities[classes];
    read_pgm(path, image);
    classify(net, image, 1, probabilities);
    printf("%s: %d\n ", path, likeliest(probabilities));
    for (int i = 0; i < classes; ++i) printf(" %.7f", probabilities[i]);
    printf("\n");
}

static void score(const network* net, const char* folder) {
    enum { batch = 500 };
    static float images[batch * area];
    static float probabilities[batch * classes];
    const examples set = read_mnist(folder);
    long correct = 0;
    for (long first = 0; first < set.count; first += batch) {
        const long count = set.count - first < batch ? set.count - first : batch;
        for (long i = 0; i < count * area; ++i) images[i] = (float)set.pixels[first * area + i] / 255;
        classify(net, images, count, probabilities);
        for (long i = 0; i < count; ++i) correct += likeliest(probabilities + i * classes) == set.labels[first + i];
    }
    printf("correct: %ld of %ld\n", correct, set.count);
    free(set.pixels);
    free(set.labels);
}

int main(int argc, char** argv) {
    const char* weights = NULL;
    const char* mnist = NULL;
    int algorithm = -1;
    int images = 0;
    for (int i = 1; i < argc; ++i) {
        if (value_of(argv[i], "--weights=")) {
            weights = value_of(argv[i], "--weights=");
        } else if (value_of(argv[i], "--mnist=")) {
            mnist = value_of(argv[i], "--mnist=");
        } else if (value_of(argv[i], "--algorithm=")) {
            algorithm = choice(algorithms, argv[i], usage);
        } else if (argv[i][0] == '-') {
            refuse(argv[i], usage);
        } else {
            argv[images++] = argv[i];
        }
    }
    if (!weights) refuse("lenet without --weights", usage);

    culvert_context context = NULL;
    network net = {0};
    culvert_error_set_handler(stop, NULL, NULL);
    culvert_context_open(NULL, &context);
    culvert_context_stream(context, &net.stream);
    culvert_options_create(&net.options);
    if (algorithm >= 0) culvert_options_set_integer(net.options, CULVERT_OPTION_ALGORITHM, algorithm);
    net.conv1 = read_layer(net.stream, weights, "conv1", (int64_t[]){20, 1, 5, 5}, 4);
    net.conv2 = read_layer(net.stream, weights, "conv2", (int64_t[]){50, 20, 5, 5}, 4);
    net.ip1 = read_layer(net.stream, weights, "ip1", (int64_t[]){500, 800}, 2);
    net.ip2 = read_layer(net.stream, weights, "ip2", (int64_t[]){classes, 500}, 2);

    for (int i = 0; i < images; ++i) show(&net, argv[i]);
    for (int i = 0; i < 3 && images == 0 && !mnist; ++i) {
        static const char* const names[] = {"one", "three", "five"};
        char path[longest_path];
        snprintf(path, sizeof path, "%s/%s_28x28.pgm", weights, names[i]);
        show(&net, path);
    }
    if (mnist) score(&net, mnist);
    if (algorithm >= 0) {
        const char* name = "";
        culvert_dnn_last_algorithm(CULVERT_PASS_FORWARD, &algorithm);
        culvert_dnn_last_algorithm_name(CULVERT_PASS_FORWARD, &name);
        printf("algorithm: %s (%s)\n", algorithms[algorithm], name);
    }
    culvert_options_close(net.options);
    culvert_context_close(context);
    return 0;
}
