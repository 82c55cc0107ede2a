// Moving elements between the host and views of any layout. The host's side is always packed and row-major.
#pragma once

#include <ranges>

#include "os/host_vector.hpp"
#include "runtime/operation.hpp"

namespace culvert {

void upload(Operation& op, const HostMemory& source, const View& target);
void download(Operation& op, const View& source, const HostMemory& target);

/// Downloads packed memory that nothing else will change, once the operation's work is done, and then goes on. This
/// ends the operation's work.
void download_later(Operation& op, Block source, const HostMemory& target, Continuation then);

/// Refuses host memory whose type or length does not suit an array.
void require_host_fits(culvert_type host_type, const HostMemory& host, const View& array);

/// A new vector with a host vector's elements. Structs go as their bytes.
template <std::ranges::contiguous_range Range>
Block to_device(Operation& op, const Range& elements) {
    using T = std::ranges::range_value_t<Range>;
    const auto bytes = static_cast<int64_t>(std::size(elements) * sizeof(T));
    Type type = Type::uint8;
    if constexpr (std::is_arithmetic_v<T> || is_complex_v<T>) type = type_of<T>();
    Block block = op.allocate(type, {bytes / size_of(type)});
    upload(op, {std::data(elements), bytes}, block);
    return block;
}

/// The same, but a device that works in host memory takes the vector over.
template <class T>
Block to_device(Operation& op, HostVector<T>&& elements) {
    struct Adopted final : Buffer {
        Adopted(Device& device, HostVector<T>&& taken)
            : Buffer(device, taken.data(), std::ssize(taken) * sizeof(T)),
              charge(device.pool_account, bytes()),
              elements(std::move(taken)) {
            charge.confirm();
        }
        PoolAccount::Charge charge;
        HostVector<T> elements;
    };
    op.require_live("an upload");
    if (!op.device().is_host()) return to_device(op, std::as_const(elements));
    const View view = View::packed(type_of<T>(), {std::ssize(elements)});
    MemoryAccount::Claim claim(op.account(), view.bytes());
    const auto adopted = std::make_shared<Adopted>(op.device(), std::move(elements));
    adopted->claim.swap(claim);
    return {view, adopted};
}

/// T is the view's element type.
template <class T>
HostVector<T> to_host(Operation& op, const View& source) {
    HostVector<T> elements(source.size());
    download(op, source, {elements.data(), source.bytes()});
    return elements;
}

}  // namespace culvert
