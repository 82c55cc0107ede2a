#include "array/copy.hpp"

#include "array/transfer.hpp"
#include "compute/packed_operand.hpp"
#include "runtime/device_registry.hpp"

namespace culvert::arrays {
namespace {

void require_convertible(Type from, Type to) {
    require(!is_complex(from) || is_complex(to), "converting ", from, " to ", to,
            " would drop the imaginary parts; reinterpret it as real and slice it");
}

// One of the arrays is on the host, which also does any packing and converting. The host's operation always starts
// first, so two such copies cannot wait for each other.
void copy_with_host(Stream& stream, const Block& source, const Block& target) {
    const bool up = source.buffer->device().is_host();
    const Block& near = up ? source : target;
    const Block& far = up ? target : source;
    const std::shared_ptr<Stream> host_stream = stream.on(near.buffer->device());
    const std::shared_ptr<Stream> device_stream = stream.on(far.buffer->device());

    Operation host(*host_stream);
    up ? host.read(near, "source") : host.write(near, "target");
    host.queue();
    // A host array may wrap the mapped memory of the other.
    const bool direct = near.is_packed() && near.type == far.type && !near.overlaps(far);
    const Block packed = direct ? near : host.allocate(far.type, far.shape);
    if (up) culvert::copy(host, near, packed);
    {
        Operation device(*device_stream);
        const HostMemory memory(packed.data(), packed.bytes());
        up ? upload(device, memory, device.write(far, "target")) : download(device, device.read(far, "source"), memory);
    }
    if (!up) culvert::copy(host, packed, near);
}

// The two are devices of one back end, whose queues can wait for each other. The operation on the lower one always
// starts first, so two such copies cannot wait for each other.
void copy_between_peers(Stream& stream, const Block& source, const Block& target) {
    Device& from = source.buffer->device();
    Device& to = target.buffer->device();
    const bool sends_first = from.ordinal() < to.ordinal();
    const std::shared_ptr<Stream> lower = stream.on(sends_first ? from : to);
    const std::shared_ptr<Stream> higher = stream.on(sends_first ? to : from);
    Operation first(*lower);
    Operation second(*higher);
    Operation& sender = sends_first ? first : second;
    Operation& receiver = sends_first ? second : first;
    sender.read(source, "source");
    receiver.write(target, "target");
    const auto on = [](Operation& op, const auto& work) {
        const Entered entered(op.device());
        return work();
    };
    for (Operation* op : {&first, &second}) on(*op, [&] { op->queue(); });
    on(sender, [&] { sender.heed_alarms(); });
    const Block sent = on(sender, [&] {
        if (source.is_packed() && source.type == target.type) return source;
        Block packed = sender.allocate(target.type, source.shape);
        culvert::copy(sender, source, packed);
        return packed;
    });
    const auto follow = [&](Operation& later, Operation& earlier) {
        const auto marker = on(earlier, [&] { return earlier.queue().mark(Timing::untimed); });
        on(later, [&] { later.queue().wait(*marker); });
    };
    follow(receiver, sender);
    on(receiver, [&] {
        with_output(
            receiver, target, target.is_packed(), Contents::ignored,
            [&](const View& packed) { receiver.queue().copy(sent, packed); }, Layout::row_major);
    });
    follow(sender, receiver);
}

}  // namespace

void copy(Stream& stream, const Block& source, const Block& target) {
    require_same_type(source.type, "source", target.type, "target");
    convert(stream, source, target);
}

void convert(Stream& stream, const Block& source, const Block& target) {
    require_shape(target, "target", source.shape);
    require_convertible(source.type, target.type);
    const Device& from = source.buffer->device();
    const Device& to = target.buffer->device();
    if (&from == &to) {
        Operation op(stream);
        return culvert::copy(op, op.read(source, "source"), op.write(target, "target"));
    }
    const Device& here = stream.queue().device;
    require(&here == &from || &here == &to, "source is on ", from, " and target on ", to, ", but the stream is on ",
            here);
    Operation(stream).require_live("a copy to or from another device");
    if (from.is_host() || to.is_host()) return copy_with_host(stream, source, target);
    const bool are_plain = source.buffer->memory == Memory::device && target.buffer->memory == Memory::device;
    if (&from.backend() == &to.backend() && from.has_addresses() && are_plain && source.size() > 0)
        return copy_between_peers(stream, source, target);
    const Block between = Operation(*stream.on(devices::host())).allocate(source.type, source.shape);
    copy_with_host(stream, source, between);
    copy_with_host(stream, between, target);
}

Block convert(Stream& stream, const Block& source, Type type) {
    require_convertible(source.type, type);
    Block target = Operation(stream).allocate(type, source.shape);
    convert(stream, source, target);
    return target;
}

}  // namespace culvert::arrays
