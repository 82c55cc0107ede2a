// What a lambda's kernels take, and the values of that at a launch.
#pragma once

#include <map>

#include "lambda/front/program.hpp"
#include "runtime/operation.hpp"

namespace culvert::lambda {

/// With 8 bytes for each, they fit the 4 KiB that every GPU takes.
inline constexpr int most_slots = 500;
inline constexpr int most_views = 128;

/// One parameter of the kernels.
struct Slot {
    enum class Kind : uint8_t {
        count,   // Of the items or groups along an axis.
        origin,  // The first block of this part of a launch along an axis.
        capture,
        memory,
        offset,  // Of a view within its buffer, which only OpenCL needs.
        extent,
        stride,
        alarm,
        claim,

        // For a reduction: the terms of each thread and of all, where the terms are if they are no items, and where the
        // blocks' totals go.
        each,
        terms,
        partials,
        totals,
    };

    Kind kind;
    int subject = 0;  // The storage, the capture or the axis.
    int axis = 0;     // Of a storage.

    friend auto operator<=>(const Slot&, const Slot&) = default;
};

/// What a caller passes.
struct Words {
    std::span<const int64_t> values;
    const Block* const* arrays;  // One for each of the signature's views.
};

/// A launch, once it is checked. What it has no use for is left unset.
struct Arguments {  // NOLINT(*-member-init)
    std::array<int64_t, most_slots> values;
    const Block* const* arrays;
    int64_t items;  // Or groups.

    bool is_narrow;  // Whether 32 bits hold every extent of a view, and every offset within one.
    bool are_apart;  // Whether no view that is written may overlap another.
};

class Signature {
public:
    explicit Signature(const Program& program);

    /// It is -1 if the kernels have no such parameter.
    [[nodiscard]] int place(const Slot& slot) const;

    /// The place of a capture, of an extent, or of the count that an index lies below.
    [[nodiscard]] int place_of_given(const Step& step) const;

    /// Checks a launch's counts and arrays against what the lambda does with them.
    void bind(const Words& words, Arguments& arguments) const;

    std::vector<Slot> slots;
    std::vector<int> views;  // Their storages.

private:
    void add(const Slot& slot);
    void add_view(int storage);
    size_t bind_view(size_t place, const Storage& storage, const View& array, Arguments& arguments) const;

    const Program& program_;
    std::map<Slot, int> places_;
};

}  // namespace culvert::lambda
