#include "lambda/lambda.hpp"

#include "arguments.hpp"
#include "callback.hpp"
#include "operands.hpp"

using namespace culvert;
using namespace culvert::capi;

namespace {

Pinned<lambda::Lambda> use(culvert_lambda handle) { return {bits(handle), "lambda"}; }

std::span<const int64_t> words_of(const int64_t* words, size_t count) {
    require(words != nullptr || count == 0, "words is null, but has a length of ", count);
    return {words, count};
}

// A launch on a GPU has no callback, and then allocates nothing.
lambda::Piece piece_of(culvert_piece callback, void* user, culvert_release release) {
    if (callback == nullptr && release == nullptr) return {};
    UserData held = hold(user, release);
    if (callback == nullptr) return {};
    return [callback, held = std::move(held)](int64_t piece, int64_t first, int64_t end) {
        return callback(held.get(), piece, first, end) != 0;
    };
}

void launch_lambda(culvert_stream stream, culvert_lambda handle, std::span<const int64_t> words,
                   const lambda::Piece& piece, std::optional<std::span<int64_t>> results) {
    const auto own = use(handle);
    const std::span<const int> places = own->array_words(words.size());
    std::array<culvert_scalar, lambda::most_views> arrays;  // NOLINT(*-member-init)
    for (size_t k = 0; k < places.size(); ++k)
        arrays[k] = culvert_on_device(std::bit_cast<culvert_array>(words[places[k]]));
    const PinnedArguments pinned(arrays.data(), places.size(), "the array of the lambda's view ");
    own->launch(*capi::use(stream), {words, (*pinned).arrays}, piece, results);
}

}  // namespace

culvert_status culvert_lambda_create(const char* program, culvert_lambda* lambda) {
    return give(library::kernel, __func__, lambda,
                [&] { return Object::publish(std::make_shared<lambda::Lambda>(use(program, "program")), nullptr); });
}

culvert_status culvert_lambda_close(culvert_lambda lambda) {
    return guard(library::kernel, __func__, [&] { close(*use(lambda), "lambda"); });
}

culvert_status culvert_lambda_captures(culvert_lambda lambda, const char** text) {
    return give(library::kernel, __func__, text, [&] { return lend(use(lambda)->captures()); });
}

culvert_status culvert_lambda_source(culvert_stream stream, culvert_lambda lambda, const char** text) {
    return give(library::kernel, __func__, text,
                [&] { return lend(use(lambda)->source(use(stream)->queue().device)); });
}

culvert_status culvert_lambda_launch(culvert_stream stream, culvert_lambda lambda, const int64_t* words, size_t count,
                                     culvert_piece callback, void* user, culvert_release release) {
    return guard(library::kernel, __func__, [&] {
        const lambda::Piece piece = piece_of(callback, user, release);
        launch_lambda(stream, lambda, words_of(words, count), piece, std::nullopt);
    });
}

culvert_status culvert_lambda_reduce(culvert_stream stream, culvert_lambda lambda, const int64_t* words, size_t count,
                                     culvert_piece callback, void* user, culvert_release release, int64_t* extents,
                                     size_t room) {
    return guard(library::kernel, __func__, [&] {
        const lambda::Piece piece = piece_of(callback, user, release);
        require_address(extents);
        launch_lambda(stream, lambda, words_of(words, count), piece, std::span(extents, room));
    });
}

culvert_status culvert_lambda_fuse(culvert_stream stream, culvert_lambda lambda, const int64_t* words, size_t count,
                                   culvert_array* expression) {
    return give(library::kernel, __func__, expression, [&] {
        const auto on = use(stream);
        std::optional<operations::Operand> made = use(lambda)->fuse(*on, words_of(words, count), [](int64_t word) {
            return operand(std::bit_cast<culvert_array>(word), "an operand");
        });
        return made ? on->adopt(std::make_shared<operations::Deferred>(std::move(*made))) : Handle{0};
    });
}

culvert_status culvert_lambda_memory(culvert_array array, int64_t offset, int64_t length, void** address,
                                     size_t* bytes) {
    return give(library::kernel, __func__, bytes, [&] {
        const std::span<std::byte> memory = lambda::memory_of(*use(array, "array"), offset, length);
        require_address(address);
        *address = memory.data();
        return memory.size();
    });
}
