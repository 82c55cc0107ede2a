// DLPack 1. Its few structs are declared here because the distributions that Culvert builds on ship only version 0.
#include "core/gate.hpp"
#include "core/interop.hpp"

namespace culvert::interop {
namespace {

// Only memory on a GPU has a device id. That of the other kinds is 0.
enum : int32_t { on_cpu = 1, on_cuda = 2, in_pinned_memory = 3, in_managed_memory = 13 };
constexpr uint64_t read_only_flag = 1;

struct ElementCode {
    uint8_t code;
    uint8_t bits;
    uint16_t lanes;

    friend bool operator==(ElementCode, ElementCode) = default;
};

struct ManagedTensor {
    uint32_t major;
    uint32_t minor;
    void* manager;
    void (*deleter)(ManagedTensor*);
    uint64_t flags;
    void* data;
    int32_t device_type;
    int32_t device_id;
    int32_t rank;
    ElementCode element;
    int64_t* shape;
    int64_t* strides;  // Null means row-major.
    uint64_t byte_offset;
};

ElementCode code_of(Type type) {
    constexpr std::array<uint8_t, type_facts.size()> codes{0, 1, 0, 1, 0, 1, 0, 1, 2, 4, 2, 2, 5, 5, 6};
    return {codes[static_cast<size_t>(type) - 1], static_cast<uint8_t>(8 * size_of(type)), 1};
}

Type type_from(ElementCode element) {
    for (culvert_type type = 1; is_type(type); ++type) {
        if (code_of(Type{type}) == element) return Type{type};
    }
    fail(CULVERT_UNSUPPORTED, "the tensor's elements have the code ", element.code, ", ", element.bits, " bits and ",
         element.lanes, " lanes, which is no element type of Culvert's");
}

int32_t device_type_of(const Buffer& buffer) {
    if (buffer.device().is_host()) return on_cpu;
    if (buffer.memory == Memory::mapped) return in_pinned_memory;
    return buffer.memory == Memory::managed ? in_managed_memory : on_cuda;
}

struct Export {
    ManagedTensor tensor;
    Block array;
    std::shared_ptr<Stream> stream;  // Kept even if it is closed: the consumer goes on working there.
};

// The consumer may have queued work right up to now, and the memory must not be reused before that is done.
void delete_export(ManagedTensor* tensor) {
    const std::unique_ptr<Export> owned(static_cast<Export*>(tensor->manager));
    Queue& queue = owned->stream->queue();
    if (failure_of([&] { gate::note_outside_use(queue, *owned->array.buffer, owned->array.range()); }))
        queue.device.clean_up([&] { queue.synchronize(); });
}

}  // namespace

void* to_dlpack(Stream& stream, const Block& array) {
    void* address = lend(stream, array);
    auto* made = new Export{{}, array, stream.on(array.buffer->device())};
    const int32_t device_type = device_type_of(*array.buffer);
    made->tensor = {.major = 1,
                    .manager = made,
                    .deleter = delete_export,
                    .data = address,
                    .device_type = device_type,
                    .device_id = device_type == on_cuda ? array.buffer->device().ordinal() : 0,
                    .rank = array.rank(),
                    .element = code_of(array.type),
                    .shape = &made->array.shape[0],
                    .strides = &made->array.strides[0]};
    return &made->tensor;
}

Handle from_dlpack(Stream& stream, void* tensor) {
    require(tensor != nullptr, "tensor is null");
    auto* managed = static_cast<ManagedTensor*>(tensor);
    if (managed->major != 1) fail(CULVERT_UNSUPPORTED, "tensor is no DLManagedTensorVersioned of DLPack 1");
    require((managed->flags & read_only_flag) == 0, "the tensor is read-only, and an array cannot be; copy it first");
    const Device& device = stream.queue().device;
    const int32_t place = managed->device_type;
    const bool on_this_gpu = place == in_managed_memory || (place == on_cuda && managed->device_id == device.ordinal());
    require(place == in_pinned_memory || (device.is_host() ? place == on_cpu : on_this_gpu),
            "the tensor is on DLPack device (", place, ", ", managed->device_id, ") but the stream is on ", device);
    require(managed->rank == 0 || (managed->rank > 0 && managed->shape != nullptr), "the tensor has no shape");

    const auto rank = static_cast<size_t>(managed->rank);
    View layout = View::packed(type_from(managed->element), Shape(std::span(managed->shape, rank)));
    for (int axis = 0; managed->strides != nullptr && axis < layout.rank(); ++axis) {
        if (layout.shape[axis] > 1 && layout.size() > 0) layout.strides[axis] = managed->strides[axis];
    }
    return borrow(stream, static_cast<std::byte*>(managed->data) + managed->byte_offset, layout,
                  callbacks().relay<std::exception_ptr>([managed](const std::exception_ptr&) {
                      if (managed->deleter != nullptr) managed->deleter(managed);
                  }));
}

}  // namespace culvert::interop
