#include "array/interop.hpp"

#include "array/array.hpp"
#include "runtime/aliases.hpp"
#include "runtime/capture.hpp"
#include "runtime/operation.hpp"

namespace culvert::interop {
namespace {

// Writing through strides that reach one element twice would be a race, and a wild stride could overflow.
void require_sound_strides(const View& layout) {
    std::vector<std::pair<double, double>> axes;
    for (int axis = 0; axis < layout.rank() && layout.size() > 0; ++axis) {
        if (layout.shape[axis] > 1)
            axes.emplace_back(std::fabs(static_cast<double>(layout.strides[axis])), layout.shape[axis]);
    }
    std::ranges::sort(axes);
    double span = 1;
    for (const auto& [stride, extent] : axes) {
        require(stride >= span, "the strides ", layout.strides, " make the elements of shape ", layout.shape,
                " overlap; copy them first");
        span += stride * (extent - 1);
    }
    require(span < 0x1p53, "the strides ", layout.strides, " reach past any memory");
}

// A stream that is being captured cannot hand its work over, so it is kept until the capture has ended.
void hand_back(const std::shared_ptr<Queue>& lease, const std::shared_ptr<Continuation>& then) noexcept {
    const auto postpone = [&] { capture::when_over(*lease, [lease, then] { hand_back(lease, then); }); };
    if (capture::is_open(*lease) && !failure_of(postpone)) return;
    lease->device.clean_up([&] { lease->give_back(); });
    if (*then) (*then)(nullptr);
}

}  // namespace

Handle wrap_stream(Context& context, void* native, Continuation done) {
    Device& device = context.device();
    const auto then = std::make_shared<Continuation>();
    std::shared_ptr<Queue> lease = device.lease_queue();
    Queue* queue = lease.get();
    {
        const Entered entered(device);
        queue->borrow(native);
    }
    const auto give_back = [lease = std::move(lease), then](Queue* returned) mutable {
        returned->cancel_recording();
        hand_back(lease, then);
        lease.reset();
    };
    const std::shared_ptr<Queue> borrowed(queue, give_back);
    const Handle handle = context.add_stream(borrowed, false);
    *then = std::move(done);
    return handle;
}

void* lend(Stream& stream, const Block& array) {
    Operation op(stream);
    // The program's own capture is no obstacle: it needs the addresses for its kernels.
    if (stream.queue().is_recording()) op.require_live("an exchange with another library");
    if (!op.device().has_addresses())
        fail(CULVERT_UNSUPPORTED, "the memory of ", op.device(), " has no addresses; copy the array to cuda or cpu");
    require(!array.conjugated, "array is a conjugated view, which no address can express; copy it first");
    op.share(array, "array");
    aliases::note_lent(array.owner);
    op.queue();
    return array.data();
}

Handle borrow(Stream& stream, void* address, const View& layout, Continuation done) {
    require_sound_strides(layout);
    require(address != nullptr || layout.size() == 0, "address is null");
    require(reinterpret_cast<uintptr_t>(address) % size_of(layout.type) == 0, "address is not aligned to the ",
            size_of(layout.type), " bytes of a ", layout.type);
    require(std::bit_cast<uintptr_t>(address) < uintptr_t{1} << 62, "address lies past any memory");
    const ByteRange range = layout.range();
    std::byte* start = address != nullptr ? static_cast<std::byte*>(address) + range.begin : nullptr;
    const auto buffer = std::make_shared<aliases::Borrowed>(stream.queue().device, start, range.end - range.begin);
    Block block(layout, buffer);
    block.offset = aliases::Borrowed::offset_of(address);
    lend(stream, block);
    const Handle handle = adopt(stream, std::move(block));
    buffer->done = std::move(done);
    return handle;
}

}  // namespace culvert::interop
