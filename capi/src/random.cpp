#include "guard.hpp"
#include "operations/arrays/sampling.hpp"
#include "random/generator.hpp"

using namespace culvert;
using namespace culvert::capi;

namespace {

Pinned<culvert::random::Generator> use(culvert_random handle) { return {bits(handle), "random"}; }

}  // namespace

culvert_status culvert_random_create(culvert_stream stream, culvert_generator generator, uint64_t seed,
                                     culvert_options options, culvert_random* random) {
    return give(library::random, __func__, random, [&] {
        const auto on = use(stream);
        return on->adopt(std::make_shared<culvert::random::Generator>(*on, generator, seed, use(options)));
    });
}

culvert_status culvert_random_close(culvert_random random) {
    return guard(library::random, __func__, [&] { close(*use(random), "random"); });
}

culvert_status culvert_random_device(culvert_random random, culvert_device* device) {
    return give(library::random, __func__, device, [&] { return use(random)->device().handle(); });
}

culvert_status culvert_random_integer(culvert_random random, culvert_random_key key, int64_t* value) {
    return give(library::random, __func__, value, [&] { return use(random)->integer(key); });
}

culvert_status culvert_random_offset(culvert_stream stream, culvert_random random, uint64_t* offset) {
    return give(library::random, __func__, offset, [&] { return use(random)->offset(*use(stream)); });
}

culvert_status culvert_random_reserve(culvert_stream stream, culvert_random random, int64_t count,
                                      culvert_array* first) {
    return give(library::random, __func__, first, [&] {
        const auto on = use(stream);
        return adopt(*on, use(random)->reserve(*on, count));
    });
}

culvert_status culvert_random_seek(culvert_stream stream, uint64_t offset, culvert_random random) {
    return guard(library::random, __func__, [&] { use(random)->seek(*use(stream), offset); });
}

culvert_status culvert_random_uniform(culvert_stream stream, culvert_random random, culvert_array array) {
    return guard(library::random, __func__, [&] { use(random)->uniform(*use(stream), *use(array, "array")); });
}

culvert_status culvert_random_normal(culvert_stream stream, culvert_random random, double mean, double deviation,
                                     culvert_array array) {
    return guard(library::random, __func__,
                 [&] { use(random)->normal(*use(stream), mean, deviation, false, *use(array, "array")); });
}

culvert_status culvert_random_log_normal(culvert_stream stream, culvert_random random, double mean, double deviation,
                                         culvert_array array) {
    return guard(library::random, __func__,
                 [&] { use(random)->normal(*use(stream), mean, deviation, true, *use(array, "array")); });
}

culvert_status culvert_random_poisson(culvert_stream stream, culvert_random random, double mean, culvert_array array) {
    return guard(library::random, __func__, [&] { use(random)->poisson(*use(stream), mean, *use(array, "array")); });
}

culvert_status culvert_random_integers(culvert_stream stream, culvert_random random, culvert_scalar lowest,
                                       culvert_scalar highest, culvert_array array) {
    return guard(library::random, __func__,
                 [&] { use(random)->integers(*use(stream), lowest, highest, *use(array, "array")); });
}

culvert_status culvert_random_bits(culvert_stream stream, culvert_random random, culvert_array array) {
    return guard(library::random, __func__, [&] { use(random)->bits(*use(stream), *use(array, "array")); });
}

culvert_status culvert_random_permutation(culvert_stream stream, culvert_random random, int64_t count,
                                          culvert_options options, culvert_array* y) {
    return produce(
        library::random, __func__, stream,
        [&](Stream& on, Result made) { operations::permutation(on, *use(random), count, use(options), made); }, y);
}

culvert_status culvert_random_shuffle(culvert_stream stream, culvert_random random, int32_t axis,
                                      culvert_options options, culvert_array array) {
    return guard(library::random, __func__,
                 [&] { operations::shuffle(*use(stream), *use(random), axis, use(options), *use(array, "array")); });
}

culvert_status culvert_random_choice(culvert_stream stream, culvert_random random, culvert_array x, int64_t count,
                                     culvert_array weights, culvert_options options, culvert_array* y) {
    return produce(
        library::random, __func__, stream,
        [&](Stream& on, Result made) {
            operations::choice(on, *use(random), *use(x, "x"), count, OptionalArray(weights, "weights").get(),
                               use(options), made);
        },
        y);
}
