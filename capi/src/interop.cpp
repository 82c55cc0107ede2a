#include "array/interop.hpp"

#include "backends/cuda/toolkit/attribute.hpp"
#include "callback.hpp"

using namespace culvert;
using namespace culvert::capi;

culvert_status culvert_device_cuda_attribute(culvert_device device, [[maybe_unused]] int32_t attribute,
                                             int64_t* value) {
    return give(library::runtime, __func__, value, [&]() -> int64_t {
        const Pinned<Device> pinned = use(device);
#ifdef CULVERT_WITH_CUDA
        if (std::string_view(pinned->backend().name) == "cuda") return cuda::attribute_of(*pinned, attribute);
#endif
        fail(CULVERT_UNSUPPORTED, *pinned, " is no cuda device, so it has no CUDA attributes");
    });
}

culvert_status culvert_stream_native(culvert_stream stream, void** native) {
    return give(library::runtime, __func__, native, [&] { return use(stream)->queue().native(); });
}

culvert_status culvert_stream_wrap(culvert_context context, void* native, culvert_callback callback, void* user,
                                   culvert_release release, culvert_stream* stream) {
    return guard(library::runtime, __func__, [&, function = __func__] {
        Continuation done = continuation(library::runtime, function, callback, hold(user, release));
        write(stream, [&] { return interop::wrap_stream(*use(context), native, std::move(done)); });
    });
}

culvert_status culvert_array_address(culvert_stream stream, culvert_array array, void** address) {
    return give(library::runtime, __func__, address, [&] { return interop::lend(*use(stream), *use(array, "array")); });
}

culvert_status culvert_array_wrap(culvert_stream stream, void* address, int64_t bytes, culvert_type type,
                                  const int64_t* shape, size_t rank, culvert_options options, culvert_callback callback,
                                  void* user, culvert_release release, culvert_array* array) {
    return guard(library::runtime, __func__, [&, function = __func__] {
        Continuation done = continuation(library::runtime, function, callback, hold(user, release));
        expect_none(options);
        const View layout = View::packed(to_type(type, "type"), use(shape, rank, "shape"));
        require(layout.bytes() <= bytes, "a ", layout.type, " array of shape ", layout.shape, " needs ", layout.bytes(),
                " bytes, but the memory has ", bytes);
        write(array, [&] { return interop::borrow(*use(stream), address, layout, std::move(done)); });
    });
}

culvert_status culvert_array_to_dlpack(culvert_stream stream, culvert_array array, void** tensor) {
    return give(library::runtime, __func__, tensor,
                [&] { return interop::to_dlpack(*use(stream), *use(array, "array")); });
}

culvert_status culvert_array_from_dlpack(culvert_stream stream, void* tensor, culvert_array* array) {
    return give(library::runtime, __func__, array, [&] { return interop::from_dlpack(*use(stream), tensor); });
}
