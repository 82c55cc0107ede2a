/* Finds the ten nearest of a million float16 vectors, and checks them on the host. */
#include <culvert/culvert.h>
#include <math.h>

#include "stop.h"

enum { count = 1000000, length = 32, wanted = 10 };

/* The number of the results that have their true distance and their true place. The last vector is the query. */
static int count_correct(const float* vectors, const int64_t* indices, const float* squares) {
    static double exact[count];
    const float* query = vectors + (size_t)count * length;
    for (int i = 0; i < count * length; ++i) {
        const double difference = vectors[i] - query[i % length];
        exact[i / length] += difference * difference;
    }
    int correct = 0;
    for (int place = 0; place < wanted; ++place) {
        int nearer = 0;
        for (int i = 0; i < count; ++i) nearer += exact[i] < exact[indices[place]];
        correct += nearer == place && fabs(squares[place] - exact[indices[place]]) < 1e-5;
    }
    return correct;
}

int main(void) {
    culvert_context context = NULL;
    culvert_stream stream = NULL;
    culvert_error_set_handler(stop, NULL, NULL);
    culvert_context_open(NULL, &context);
    culvert_context_stream(context, &stream);

    culvert_random generator = NULL;
    culvert_array floats = NULL;
    culvert_array all = NULL;
    culvert_array vectors = NULL;
    culvert_array query = NULL;
    culvert_random_create(stream, CULVERT_GENERATOR_PHILOX, 1234, NULL, &generator);
    culvert_array_create(stream, CULVERT_FLOAT32, (int64_t[]){count + 1, length}, 2, NULL, &floats);
    culvert_random_uniform(stream, generator, floats);
    culvert_array_convert(stream, floats, CULVERT_FLOAT16, &all);
    culvert_array_slice(all, 0, 0, count, 1, &vectors);
    culvert_array_index(all, 0, count, &query);

    culvert_options by_row = NULL;
    culvert_array distances = NULL;
    const culvert_scalar values[] = {culvert_on_device(vectors), culvert_on_device(query)};
    culvert_options_create(&by_row);
    culvert_options_set_integer(by_row, CULVERT_OPTION_AXIS, 1);
    culvert_kernel_reduce(stream, CULVERT_REDUCTION_SUM, "(x - q)^2", "x, q", values, 2, by_row, &distances);
    culvert_options_close(by_row);

    culvert_options smallest = NULL;
    culvert_array nearest = NULL;
    culvert_array places = NULL;
    culvert_options_create(&smallest);
    culvert_options_set_integer(smallest, CULVERT_OPTION_SMALLEST, 1);
    culvert_kernel_top_k(stream, distances, wanted, 0, smallest, &nearest, &places);
    culvert_options_close(smallest);

    static float host[(count + 1) * length];
    float squares[wanted];
    int64_t indices[wanted];
    culvert_array_download(stream, nearest, CULVERT_FLOAT32, squares, sizeof squares);
    culvert_array_download(stream, places, CULVERT_INT64, indices, sizeof indices);
    culvert_array_convert_into(stream, all, floats);
    culvert_array_download(stream, floats, CULVERT_FLOAT32, host, sizeof host);
    culvert_context_close(context);

    for (int i = 0; i < wanted; ++i) printf("vector %lld: squared distance %.3f\n", (long long)indices[i], squares[i]);
    const int correct = count_correct(host, indices, squares);
    printf("%d of %d neighbours are correct\n", correct, wanted);
    return correct != wanted;
}
