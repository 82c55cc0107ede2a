#include "array/transfer.hpp"

#include "compute/elementwise.hpp"
#include "threads/stop.hpp"

namespace culvert {
namespace {

// Java has no unsigned, 16-bit floating-point or complex primitives, so their bits travel in the nearest that it has.
Type carrier(Type type) {
    switch (type) {
        case Type::uint8: return Type::int8;
        case Type::uint16:
        case Type::float16:
        case Type::bfloat16: return Type::int16;
        case Type::uint32: return Type::int32;
        case Type::uint64: return Type::int64;
        default: return real_type(type);
    }
}

// A language cannot be asked about an interrupt while its memory is pinned, so nothing stops these two.
void send(Queue& queue, const HostMemory& source, const View& target) {
    const stop::Shield shield;
    queue.upload(source, target);
    queue.device.bytes_uploaded.fetch_add(source.bytes(), std::memory_order_relaxed);
}

void fetch(Queue& queue, const View& source, const HostMemory& target) {
    if (!queue.device.is_host()) stop::heed();
    const stop::Shield shield;
    const ApiCall::Wait wait(queue, nullptr);
    queue.download(source, target);
    queue.device.bytes_downloaded.fetch_add(target.bytes(), std::memory_order_relaxed);
}

}  // namespace

void upload(Operation& op, const HostMemory& source, const View& target) {
    op.require_live("an upload");
    if (target.size() == 0) return;
    if (target.is_packed()) return send(op.queue(), source, target);
    const Block packed = op.allocate(target.type, target.shape);
    send(op.queue(), source, packed);
    copy(op, packed, target);
}

void download(Operation& op, const View& source, const HostMemory& target) {
    op.require_live("a download");
    if (source.size() == 0) return;
    op.heed_alarms();
    if (source.is_packed()) return fetch(op.queue(), source, target);
    const Block packed = clone(op, source);
    fetch(op.queue(), packed, target);
}

void download_later(Operation& op, Block source, const HostMemory& target, Continuation then) {
    const auto context = op.stream().shared_context();
    op.notify(
        [context, source = std::move(source), target, then = std::move(then)](std::exception_ptr failure) mutable {
            failure = failure_of([&] {
                if (failure) std::rethrow_exception(failure);
                // A queue of its own, because the stream may have moved on to long work.
                Stream side = Stream::aside(context);
                Operation copy(side);
                download(copy, copy.read(source, "array"), target);
            });
            source = {};
            then(failure);
        });
}

void require_host_fits(culvert_type host_type, const HostMemory& host, const View& array) {
    Type type = Type::uint8;
    if (host_type != CULVERT_ANY_TYPE) {
        type = to_type(host_type, "the host's type");
        require(type == array.type || type == carrier(array.type), "the host's data is ", type, " but the array is ",
                array.type, "; the types must match");
    }
    const bool whole = host_type != CULVERT_ANY_TYPE && host.bytes() % size_of(type) == 0;
    const int64_t unit = whole ? size_of(type) : 1;
    require(host.bytes() == array.bytes(), "the host's data has ", host.bytes() / unit, whole ? " values" : " bytes",
            " but a ", array.type, " array of shape ", array.shape, " has ", array.bytes() / unit,
            "; the lengths must match");
}

}  // namespace culvert
