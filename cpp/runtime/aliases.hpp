// Memory that has more than one name. A borrowed buffer may lie over one of Culvert's own, or over other borrowed ones.
#pragma once

#include <algorithm>
#include <bit>

#include "threads/worker.hpp"
#include "view/view.hpp"

namespace culvert::aliases {

/// Whether ranges of two buffers have a byte in common.
inline bool meet(const Buffer& a, ByteRange in_a, const Buffer& b, ByteRange in_b) {
    if (&a != &b && a.memory != Memory::borrowed && b.memory != Memory::borrowed) return false;
    const ByteRange first = addresses_of(a, in_a);
    const ByteRange second = addresses_of(b, in_b);
    return std::max(first.begin, second.begin) < std::min(first.end, second.end);
}

/// Whether two views name the same elements in the same way, through one buffer or two.
inline bool same_elements(const View& a, View b) {
    if (a.data() != b.data() || (a.buffer != b.buffer && !a.overlaps(b))) return false;
    b.buffer = a.buffer;
    b.offset = a.offset;
    return a == b;
}

/// Another library's memory. Each use of it is also recorded in its ledgers: the buffers of Culvert's own that it lies
/// in, and stretches of addresses that it shares with every other borrower of them. So the gate orders it against all
/// of those, and they need not know of it.
class Borrowed final : public Buffer {
public:
    Borrowed(Device& device, std::byte* start, int64_t bytes);
    Borrowed(const Borrowed&) = delete;
    Borrowed& operator=(const Borrowed&) = delete;
    ~Borrowed() override;

    /// All borrowed buffers count from one origin, so that equal offsets mean equal addresses in any two of them.
    static int64_t offset_of(const void* address) { return std::bit_cast<int64_t>(address) - origin; }

    /// Calls visit(ledger, its part of the range) for each ledger of a buffer's range. Only a borrowed buffer has any.
    template <class F>
    static void for_each_ledger(const Buffer& buffer, ByteRange range, F visit) {
        if (buffer.memory != Memory::borrowed) return;
        const auto& self = static_cast<const Borrowed&>(buffer);
        for (const Ledgers* ledgers : {&self.lenders_, &std::as_const(*self.stretches_)}) {
            for (const std::shared_ptr<Buffer>& ledger : *ledgers) {
                const int64_t start = offset_of(ledger->address());
                const ByteRange part{std::max<int64_t>(range.begin - start, 0),
                                     std::min(range.end - start, ledger->bytes())};
                if (part.begin < part.end) visit(*ledger, part);
            }
        }
    }

    /// Runs once the buffer is gone and its work is done.
    Continuation done;

private:
    using Ledgers = std::vector<std::shared_ptr<Buffer>>;

    // Not null, to which nothing may be added, and aligned for any element.
    static constexpr int64_t origin = 256;

    Ledgers lenders_;
    std::shared_ptr<Ledgers> stretches_ = std::make_shared<Ledgers>();
};

/// Notes that a buffer's address has left Culvert, and so may come back as borrowed memory.
void note_lent(const std::shared_ptr<Buffer>& buffer);

/// Drops the notes of the lent buffers that have been freed.
void forget_freed(const Device& device);

/// The ledgers that other GPUs keep for some of a borrowed buffer's range, as they may for memory that the host sees.
std::vector<std::shared_ptr<Buffer>> on_other_gpus(const Buffer& buffer, ByteRange range);

}  // namespace culvert::aliases
