// DLPack 1.
#include <dlpack/dlpack.h>

#include "array/interop.hpp"
#include "runtime/gate.hpp"

namespace culvert::interop {
namespace {

DLDataType dlpack_type(Type type) {
    DLDataTypeCode code = is_unsigned(type) ? kDLUInt : kDLInt;
    if (is_floating(type)) code = is_complex(type) ? kDLComplex : kDLFloat;
    if (type == Type::bfloat16) code = kDLBfloat;
    if (type == Type::boolean) code = kDLBool;
    return {static_cast<uint8_t>(code), static_cast<uint8_t>(8 * size_of(type)), 1};
}

Type type_from(DLDataType element) {
    for (culvert_type type = 1; is_type(type); ++type) {
        const DLDataType own = dlpack_type(Type{type});
        if (own.code == element.code && own.bits == element.bits && own.lanes == element.lanes) return Type{type};
    }
    fail(CULVERT_UNSUPPORTED, "the tensor's elements have the code ", element.code, ", ", element.bits, " bits and ",
         element.lanes, " lanes, which is no element type of Culvert's");
}

// Only memory on a GPU has a device id.
DLDevice dlpack_device(const Buffer& buffer) {
    if (buffer.device().is_host()) return {kDLCPU, 0};
    if (buffer.memory == Memory::mapped) return {kDLCUDAHost, 0};
    if (buffer.memory == Memory::managed) return {kDLCUDAManaged, 0};
    return {kDLCUDA, buffer.device().ordinal()};
}

struct Export {
    Export(Block array, std::shared_ptr<Stream> stream) : array(std::move(array)), stream(std::move(stream)) {}

    DLManagedTensorVersioned tensor;
    Block array;
    std::shared_ptr<Stream> stream;  // Kept even if it is closed: the consumer goes on working there.
};

// The consumer may have queued work right up to now, and the memory must not be reused before that is done.
void delete_export(DLManagedTensorVersioned* tensor) {
    const std::unique_ptr<Export> owned(static_cast<Export*>(tensor->manager_ctx));
    Queue& queue = owned->stream->queue();
    if (failure_of([&] { gate::note_outside_use(queue, *owned->array.buffer, owned->array.range()); }))
        queue.device.clean_up([&] { queue.synchronize(); });
}

}  // namespace

void* to_dlpack(Stream& stream, const Block& array) {
    void* address = lend(stream, array);
    auto* made = new Export(array, stream.on(array.buffer->device()));
    made->tensor = {.version = {1, 0},
                    .manager_ctx = made,
                    .deleter = delete_export,
                    .dl_tensor = {.data = address,
                                  .device = dlpack_device(*array.buffer),
                                  .ndim = array.rank(),
                                  .dtype = dlpack_type(array.type),
                                  .shape = &made->array.shape[0],
                                  .strides = &made->array.strides[0]}};
    return &made->tensor;
}

Handle from_dlpack(Stream& stream, void* tensor) {
    require(tensor != nullptr, "tensor is null");
    auto* managed = static_cast<DLManagedTensorVersioned*>(tensor);
    if (managed->version.major != 1) fail(CULVERT_UNSUPPORTED, "tensor is no DLManagedTensorVersioned of DLPack 1");
    require((managed->flags & DLPACK_FLAG_BITMASK_READ_ONLY) == 0,
            "the tensor is read-only, and an array cannot be; copy it first");
    const Device& device = stream.queue().device;
    const DLTensor& given = managed->dl_tensor;
    const int32_t place = given.device.device_type;
    const bool on_this_gpu =
        place == kDLCUDAManaged || (place == kDLCUDA && given.device.device_id == device.ordinal());
    require(place == kDLCUDAHost || (device.is_host() ? place == kDLCPU : on_this_gpu),
            "the tensor is on DLPack device (", place, ", ", given.device.device_id, ") but the stream is on ", device);
    require(given.ndim == 0 || (given.ndim > 0 && given.shape != nullptr), "the tensor has no shape");

    const auto rank = static_cast<size_t>(given.ndim);
    View layout = View::packed(type_from(given.dtype), Shape(std::span(given.shape, rank)));
    for (int axis = 0; given.strides != nullptr && axis < layout.rank(); ++axis) {
        if (layout.shape[axis] > 1 && layout.size() > 0) layout.strides[axis] = given.strides[axis];
    }
    return borrow(stream, static_cast<std::byte*>(given.data) + given.byte_offset, layout,
                  callbacks().relay<std::exception_ptr>([managed](const std::exception_ptr&) {
                      if (managed->deleter != nullptr) managed->deleter(managed);
                  }));
}

}  // namespace culvert::interop
