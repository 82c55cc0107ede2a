// The array that users hold, and the runtime library's operations on it.
#pragma once

#include "handles/options.hpp"
#include "runtime/context.hpp"
#include "view/host_memory.hpp"
#include "view/scalar.hpp"

namespace culvert {

class Array final : public Object, public Block {
public:
    static constexpr culvert_kind object_kind = CULVERT_KIND_ARRAY;

    explicit Array(Block block, bool is_view = false)
        : Object(object_kind), Block(std::move(block)), is_view_(is_view) {}

    [[nodiscard]] std::string describe() const override { return text("array ", shape, " ", type); }
    void visit_memory(const MemoryVisitor& visit) const override { visit(*buffer, range()); }
    [[nodiscard]] int64_t integer(culvert_array_key key) const;

    /// Publishes a view of the same buffer. It belongs to the array that was allocated, so that closing one view
    /// never closes another. A task's view of an input must outlast that, and belongs to the task's stream.
    Handle add_view(const View& view);

    /// Has a view close with a scope. One that belongs to no array moves there.
    void tie_to(Context& scope);

private:
    bool is_view_;
};

/// Hands new memory to a stream's context, as an array.
inline Handle adopt(const Stream& stream, Block block) {
    return stream.adopt(std::make_shared<Array>(std::move(block)));
}

/// The same for several, of which none stays if one fails.
std::vector<Handle> adopt_all(const Stream& stream, std::span<const Block> blocks);

/// The array that an option names, or an empty block.
Block array_option(const Options& options, culvert_option key, const char* name);

namespace arrays {

Block create(Stream& stream, Type type, const Shape& shape, const Options& options);
void fill(Stream& stream, const Scalar& value, const Block& array);
culvert_scalar get(Stream& stream, const Block& array, const Shape& index);
void set(Stream& stream, const Scalar& value, const Shape& index, const Block& array);
void upload(Stream& stream, culvert_type host_type, const HostMemory& host, const Block& array);
void download(Stream& stream, const Block& array, culvert_type host_type, const HostMemory& host);
void download_async(Stream& stream, const Block& array, culvert_type host_type, const HostMemory& host,
                    Continuation then);

}  // namespace arrays
}  // namespace culvert
