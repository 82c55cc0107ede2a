// The boundary: what turns handles into objects on the way in, and exceptions into a status on the way out.
#pragma once

#include <culvert/culvert.h>

#include <bit>
#include <optional>

#include "array/array.hpp"
#include "handles/handles.hpp"
#include "os/forks.hpp"
#include "runtime/result.hpp"

namespace culvert::capi {

/// The library that a failure belongs to, and whose exceptions switch it meets.
namespace library {
inline constexpr culvert_library runtime = CULVERT_LIBRARY_RUNTIME;
inline constexpr culvert_library blas = CULVERT_LIBRARY_BLAS;
inline constexpr culvert_library solver = CULVERT_LIBRARY_SOLVER;
inline constexpr culvert_library sparse = CULVERT_LIBRARY_SPARSE;
inline constexpr culvert_library random = CULVERT_LIBRARY_RANDOM;
inline constexpr culvert_library dnn = CULVERT_LIBRARY_DNN;
inline constexpr culvert_library kernel = CULVERT_LIBRARY_KERNEL;
inline constexpr culvert_library io = CULVERT_LIBRARY_IO;
inline constexpr culvert_library fft = CULVERT_LIBRARY_FFT;
}  // namespace library

/// Records the exception in flight, calls the error handler if it is due, and returns the status.
culvert_status report(culvert_library library, const char* function) noexcept;

template <class F>
culvert_status guard(culvert_library library, const char* function, F&& work) noexcept {
    const forks::Activity activity;
    try {
        if (forks::is_torn()) forks::refuse_torn();
        const ApiCall call(function);
        work();
        return CULVERT_OK;
    } catch (...) {
        return report(library, function);
    }
}

/// Keeps text until this thread next asks for some.
const char* lend(std::string text);

/// Registers the back ends, once.
void start();

inline Handle bits(const void* handle) { return reinterpret_cast<Handle>(handle); }

template <class T>
using Pinned = handles::Pinned<T>;

inline Pinned<Device> use(culvert_device handle) { return {bits(handle), "device"}; }
inline Pinned<Context> use(culvert_context handle) { return {bits(handle), "context"}; }
inline Pinned<Stream> use(culvert_stream handle) { return {bits(handle), "stream"}; }
inline Pinned<Array> use(culvert_array handle, const char* name) { return {bits(handle), name}; }

inline Options use(culvert_options handle) {
    return handle != nullptr ? Pinned<SharedOptions>(bits(handle), "options")->snapshot() : Options();
}

/// For a function that takes options so that it can gain a mode, and has none so far.
inline void expect_none(culvert_options handle) {
    if (handle != nullptr) use(handle).allow({});
}

class PinnedScalar {
public:
    PinnedScalar(const culvert_scalar& value, const char* name) : scalar_{value} {
        if (value.kind == CULVERT_SCALAR_ARRAY) scalar_.array = &*array_.emplace(bits(value.array), name);
    }

    const Scalar& operator*() const { return scalar_; }

private:
    std::optional<Pinned<Array>> array_;
    Scalar scalar_;
};

inline PinnedScalar use(const culvert_scalar& value, const char* name) { return {value, name}; }

/// An array that may be null.
class OptionalArray {
public:
    OptionalArray(culvert_array handle, const char* name) {
        if (handle != nullptr) pinned_.emplace(bits(handle), name);
    }

    [[nodiscard]] const Block* get() const { return pinned_ ? &**pinned_ : nullptr; }
    [[nodiscard]] Result result() const { return Result::if_given(get()); }

private:
    std::optional<Pinned<Array>> pinned_;
};

template <class T>
void require_address(T* output) {
    require(output != nullptr, "the address for the result is null");
}

/// Checks an output, and sets it only if `make` succeeds. For a handle, that gives a Handle.
template <class T, class F>
void write(T* output, F&& make) {
    require_address(output);
    if constexpr (std::is_pointer_v<T> && is_same<decltype(make()), Handle>) {
        *output = std::bit_cast<T>(make());
    } else {
        *output = make();
    }
}

inline void write_shape(const Shape& shape, int64_t* extents, size_t room) {
    require_address(extents);
    require(room >= static_cast<size_t>(shape.rank()), "extents has room for ", room, " but the shape has ",
            shape.rank(), " axes");
    std::ranges::copy(shape, extents);
}

/// A guard for a function with one output.
template <class T, class F>
culvert_status give(culvert_library library, const char* function, T* output, F&& make) noexcept {
    return guard(library, function, [&] { write(output, make); });
}

/// A guard for a function that makes arrays. work(stream, results...) gets a Result for each output.
template <class F, class... Outputs>
culvert_status produce(culvert_library library, const char* function, culvert_stream stream, F work,
                       Outputs*... outputs) noexcept {
    return guard(library, function, [&] {
        (require_address(outputs), ...);
        const auto on = use(stream);
        std::array<Block, sizeof...(Outputs)> made;
        std::apply([&](auto&... block) { work(*on, Result(&block)...); }, made);
        const std::vector<Handle> handles = adopt_all(*on, made);
        auto next = handles.begin();
        ((*outputs = std::bit_cast<culvert_array>(*next++)), ...);
    });
}

/// Fails if another thread closed it first.
inline void close(Object& object, const char* name) {
    require(object.closable(), name, " cannot be closed alone; it closes with its context");
    if (!object.close()) fail(CULVERT_INVALID_HANDLE, name, " is closed");
}

inline std::string use(const char* text, const char* name) {
    require(text != nullptr, name, " is null");
    return text;
}

inline Shape use(const int64_t* values, size_t rank, const char* name) {
    require(values != nullptr || rank == 0, name, " is null, but has a length of ", rank);
    return Shape(std::span(values, rank));
}

/// Gives take(handle, name) for each of a list.
template <class Item, class F>
auto each_of(const Item* list, size_t count, const char* name, F take) {
    require(list != nullptr || count == 0, name, " is null, but has a length of ", count);
    require(count <= INT32_MAX, name, " has an impossible length, ", count);
    std::vector<decltype(take(Item{}, name))> all;
    for (size_t i = 0; i < count; ++i) all.push_back(take(list[i], text(name, "[", i, "]").c_str()));
    return all;
}

/// The arrays of a list. Each copy keeps its memory alive.
inline std::vector<Block> use(const culvert_array* list, size_t count, const char* name) {
    return each_of(list, count, name,
                   [](culvert_array handle, const char* label) { return Block(*use(handle, label)); });
}

inline std::span<const std::byte> use(const void* data, size_t bytes, const char* name) {
    require(data != nullptr || bytes == 0, name, " is null, but has a length of ", bytes, " bytes");
    require(bytes <= INT64_MAX, name, " has an impossible length, ", bytes, " bytes");
    return {static_cast<const std::byte*>(data), bytes};
}

}  // namespace culvert::capi
