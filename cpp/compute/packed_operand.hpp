// Stand-ins for views that a vendor's routine cannot take as they are.
#pragma once

#include <optional>

#include "compute/elementwise.hpp"

namespace culvert {

/// The view itself if it is usable, or else a packed column-major copy.
class PackedInput {
public:
    PackedInput(Operation& op, const View& view, bool usable) : view_(&view) {
        if (!usable) view_ = &copy_.emplace(clone(op, view, Layout::column_major));
    }
    PackedInput(const PackedInput&) = delete;
    PackedInput& operator=(const PackedInput&) = delete;
    ~PackedInput() = default;

    const View& operator*() const { return *view_; }

private:
    std::optional<Block> copy_;
    const View* view_;
};

/// Whether a routine reads its output before writing it.
enum class Contents : uint8_t { needed, ignored };

/// Calls work(target) with the view itself if it is usable, or else with a packed one that is then copied to it.
template <class F>
void with_output(Operation& op, const View& view, bool usable, Contents contents, F&& work,
                 Layout layout = Layout::column_major) {
    if (usable) return work(view);
    const Block stand_in = op.allocate(view.type, view.shape, layout);
    if (contents == Contents::needed) copy(op, view, stand_in);
    work(static_cast<const View&>(stand_in));
    copy(op, stand_in, view);
}

}  // namespace culvert
