#include "array/memory.hpp"

#include "base/enumeration.hpp"
#include "runtime/aliases.hpp"
#include "runtime/gate.hpp"
#include "runtime/operation.hpp"

namespace culvert {

Lease::Lease(const Block& array, int64_t offset, int64_t length) : Object(object_kind), buffer_(array.owner) {
    require(buffer_->host_visible,
            "the host cannot see this array's memory; allocate it mapped or managed, or download it");
    const ByteRange range = array.range();
    require(!array.conjugated && (array.size() == 0 || range.begin == array.offset),
            "the host cannot see a conjugated or reversed view in place; take the array that it views");
    const int64_t bytes = range.end - range.begin;
    if (length == -1 && offset >= 0) length = bytes - offset;
    require(offset >= 0 && length >= 0 && offset <= bytes && length <= bytes - offset, "the window of ", length,
            " bytes at offset ", offset, " does not lie within the array's ", bytes, " bytes");
    aliases::note_lent(buffer_);
    gate::await(*buffer_, {range.begin + offset, range.begin + offset + length});
    memory_ = {buffer_->address() + range.begin + offset, static_cast<size_t>(length)};
}

void give_hint(Stream& stream, const Hint& hint, const Block& array) {
    Operation op(stream);
    op.require_live("a hint for managed memory");
    require(array.buffer->memory == Memory::managed, "array is not in managed memory");
    if (hint.kind == Hint::Kind::attach) {
        require(enumerations::attachment.has(hint.value), "attachment is ", hint.value, ", which names none");
    } else {
        require(enumerations::advice.has(hint.value), "advice is ", hint.value, ", which names none");
        require(hint.device->is_host() || hint.device == &op.device(), "device is ", *hint.device, "; it must be ",
                op.device(), " or cpu");
    }
    // Only a whole allocation can be attached, and nothing else may be using it then.
    const Block whole(View::packed(Type::uint8, {array.buffer->bytes()}), array.owner);
    const View& target = hint.kind == Hint::Kind::attach ? op.write(whole, "array") : op.read(array, "array");
    if (target.size() > 0) op.queue().hint(hint, *target.buffer, target.range());
}

}  // namespace culvert
