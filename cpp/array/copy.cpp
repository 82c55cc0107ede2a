#include "array/copy.hpp"

#include "array/transfer.hpp"
#include "compute/elementwise.hpp"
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
