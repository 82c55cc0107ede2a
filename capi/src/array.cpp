#include "array/copy.hpp"
#include "callback.hpp"
#include "host_memory.hpp"
#include "operands.hpp"
#include "view/subscript.hpp"

using namespace culvert;
using namespace culvert::capi;

namespace {

template <class F>
culvert_status give_view(const char* function, culvert_array array, culvert_array* view, F derive) {
    return give(library::runtime, function, view, [&] {
        const auto parent = use(array, "array");
        return parent->add_view(derive(*parent));
    });
}

}  // namespace

const char* culvert_type_name(culvert_type type) { return is_type(type) ? facts(Type{type}).name : ""; }

int32_t culvert_type_size(culvert_type type) { return is_type(type) ? static_cast<int32_t>(size_of(Type{type})) : 0; }

culvert_status culvert_array_create(culvert_stream stream, culvert_type type, const int64_t* shape, size_t rank,
                                    culvert_options options, culvert_array* array) {
    return give(library::runtime, __func__, array, [&] {
        const auto on = use(stream);
        return adopt(*on, arrays::create(*on, to_type(type, "type"), use(shape, rank, "shape"), use(options)));
    });
}

culvert_status culvert_array_close(culvert_array array) {
    return guard(library::runtime, __func__, [&] {
        const PinnedOperand pinned(array, "array");
        close(pinned.object(), "array");
    });
}

culvert_status culvert_array_device(culvert_array array, culvert_device* device) {
    return give(library::runtime, __func__, device, [&] { return PinnedOperand(array, "array").device().handle(); });
}

culvert_status culvert_array_integer(culvert_array array, culvert_array_key key, int64_t* value) {
    return give(library::runtime, __func__, value, [&] {
        const PinnedOperand pinned(array, "array");
        if (const Array* stored = pinned.array()) return stored->integer(key);
        require(key != CULVERT_ARRAY_CONTIGUOUS && key != CULVERT_ARRAY_MEMORY, "an expression has no memory");
        return Array({pinned.outline(), nullptr}).integer(key);
    });
}

culvert_status culvert_array_extent(culvert_array array, int32_t axis, int64_t* extent) {
    return give(library::runtime, __func__, extent, [&] {
        const View outline = PinnedOperand(array, "array").outline();
        return outline.shape[outline.axis(axis)];
    });
}

culvert_status culvert_array_stride(culvert_array array, int32_t axis, int64_t* stride) {
    return give(library::runtime, __func__, stride, [&] {
        const auto pinned = use(array, "array");
        return pinned->strides[pinned->axis(axis)];
    });
}

culvert_status culvert_array_slice(culvert_array array, int32_t axis, int64_t start, int64_t stop, int64_t step,
                                   culvert_array* view) {
    return give_view(__func__, array, view,
                     [&](const View& whole) { return whole.slice(whole.axis(axis), start, stop, step); });
}

culvert_status culvert_array_index(culvert_array array, int32_t axis, int64_t index, culvert_array* view) {
    return give_view(__func__, array, view, [&](const View& whole) { return whole.index(whole.axis(axis), index); });
}

culvert_status culvert_array_reshape(culvert_array array, const int64_t* shape, size_t rank, culvert_array* view) {
    return give_view(__func__, array, view,
                     [&](const View& whole) { return whole.reshape(use(shape, rank, "shape")); });
}

culvert_status culvert_array_transpose(culvert_array array, const int64_t* axes, size_t rank, culvert_array* view) {
    return give_view(__func__, array, view, [&](const View& whole) {
        return rank == 0 ? whole.transpose() : whole.permute(use(axes, rank, "axes"));
    });
}

culvert_status culvert_array_subscript(culvert_array array, const int64_t* ranges, size_t count, culvert_array* view) {
    return give_view(__func__, array, view, [&](const View& whole) {
        require(ranges != nullptr || count == 0, "ranges is null, but has a length of ", count);
        require(count <= INT32_MAX, "ranges has an impossible length, ", count);
        return subscript(whole, {ranges, count});
    });
}

culvert_status culvert_array_flip(culvert_array array, const int64_t* axes, size_t rank, culvert_array* view) {
    return give_view(__func__, array, view, [&](const View& whole) { return flip(whole, use(axes, rank, "axes")); });
}

culvert_status culvert_array_squeeze(culvert_array array, const int64_t* axes, size_t rank, culvert_array* view) {
    return give_view(__func__, array, view, [&](const View& whole) { return squeeze(whole, use(axes, rank, "axes")); });
}

culvert_status culvert_array_expand_dims(culvert_array array, int32_t axis, culvert_array* view) {
    return give_view(__func__, array, view, [&](const View& whole) { return whole.expand_dims(axis); });
}

culvert_status culvert_array_moveaxis(culvert_array array, int32_t source, int32_t destination, culvert_array* view) {
    return give_view(__func__, array, view,
                     [&](const View& whole) { return whole.move_axis(whole.axis(source), whole.axis(destination)); });
}

culvert_status culvert_array_diagonal(culvert_array array, culvert_array* view) {
    return give_view(__func__, array, view, [](const View& whole) { return whole.diagonal(); });
}

culvert_status culvert_array_offset_diagonal(culvert_array array, int64_t offset, culvert_array* view) {
    return give_view(__func__, array, view, [&](const View& whole) { return whole.diagonal(offset); });
}

culvert_status culvert_array_matrix_transpose(culvert_array array, culvert_array* view) {
    return give_view(__func__, array, view, [](const View& whole) { return whole.matrix_transpose(); });
}

culvert_status culvert_array_conjugate(culvert_array array, culvert_array* view) {
    return give_view(__func__, array, view, [](const View& whole) { return whole.conjugate(); });
}

culvert_status culvert_array_reinterpret(culvert_array array, culvert_type type, culvert_array* view) {
    return give_view(__func__, array, view,
                     [&](const View& whole) { return whole.reinterpret(to_type(type, "type")); });
}

culvert_status culvert_array_get(culvert_stream stream, culvert_array array, const int64_t* index, size_t rank,
                                 culvert_scalar* value) {
    return give(library::runtime, __func__, value,
                [&] { return arrays::get(*use(stream), *use(array, "array"), use(index, rank, "index")); });
}

culvert_status culvert_array_set(culvert_stream stream, culvert_scalar value, const int64_t* index, size_t rank,
                                 culvert_array array) {
    return guard(library::runtime, __func__, [&] {
        arrays::set(*use(stream), *use(value, "value"), use(index, rank, "index"), *use(array, "array"));
    });
}

culvert_status culvert_array_fill(culvert_stream stream, culvert_scalar value, culvert_array array) {
    return guard(library::runtime, __func__,
                 [&] { arrays::fill(*use(stream), *use(value, "value"), *use(array, "array")); });
}

culvert_status culvert_array_copy(culvert_stream stream, culvert_array source, culvert_array target) {
    return guard(library::runtime, __func__,
                 [&] { arrays::copy(*use(stream), *use(source, "source"), *use(target, "target")); });
}

culvert_status culvert_array_convert(culvert_stream stream, culvert_array source, culvert_type type,
                                     culvert_array* target) {
    return give(library::runtime, __func__, target, [&] {
        const auto on = use(stream);
        return adopt(*on, arrays::convert(*on, *use(source, "source"), to_type(type, "type")));
    });
}

culvert_status culvert_array_convert_into(culvert_stream stream, culvert_array source, culvert_array target) {
    return guard(library::runtime, __func__,
                 [&] { arrays::convert(*use(stream), *use(source, "source"), *use(target, "target")); });
}

culvert_status culvert_array_upload(culvert_stream stream, culvert_type host_type, const void* host, size_t bytes,
                                    culvert_array array) {
    return guard(library::runtime, __func__,
                 [&] { arrays::upload(*use(stream), host_type, fixed(host, bytes), *use(array, "array")); });
}

culvert_status culvert_array_download(culvert_stream stream, culvert_array array, culvert_type host_type, void* host,
                                      size_t bytes) {
    return guard(library::runtime, __func__,
                 [&] { arrays::download(*use(stream), *use(array, "array"), host_type, fixed(host, bytes)); });
}

culvert_status culvert_array_upload_movable(culvert_stream stream, culvert_type host_type, culvert_pin pin,
                                            culvert_unpin unpin, void* source, size_t bytes, culvert_array array) {
    return guard(library::runtime, __func__, [&] {
        arrays::upload(*use(stream), host_type, movable(pin, unpin, source, bytes), *use(array, "array"));
    });
}

culvert_status culvert_array_download_movable(culvert_stream stream, culvert_array array, culvert_type host_type,
                                              culvert_pin pin, culvert_unpin unpin, void* target, size_t bytes) {
    return guard(library::runtime, __func__, [&] {
        arrays::download(*use(stream), *use(array, "array"), host_type, movable(pin, unpin, target, bytes));
    });
}

culvert_status culvert_array_download_async(culvert_stream stream, culvert_array array, culvert_type host_type,
                                            void* target, size_t bytes, culvert_callback callback, void* user,
                                            culvert_release release) {
    return guard_async(library::runtime, __func__, callback, user, release, [&](Continuation then) {
        arrays::download_async(*use(stream), *use(array, "array"), host_type, fixed(target, bytes), std::move(then));
    });
}

culvert_status culvert_array_download_movable_async(culvert_stream stream, culvert_array array, culvert_type host_type,
                                                    culvert_pin pin, culvert_unpin unpin, void* target,
                                                    culvert_release release_target, size_t bytes,
                                                    culvert_callback callback, void* user, culvert_release release) {
    return guard(library::runtime, __func__, [&, function = __func__] {
        const UserData memory = hold(target, release_target);
        const Continuation then = continuation(library::runtime, function, callback, hold(user, release));
        require(callback != nullptr, "callback is null");
        arrays::download_async(*use(stream), *use(array, "array"), host_type, movable(pin, unpin, target, bytes),
                               [memory, then](const std::exception_ptr& failure) { then(failure); });
    });
}
