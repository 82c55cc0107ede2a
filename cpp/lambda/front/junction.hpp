// What the stack machine holds while a lambda is flattened, and what becomes of that where paths meet.
#pragma once

#include "lambda/front/builder.hpp"

namespace culvert::lambda {

/// Only numbers exist on the device. All else is known here.
struct Value {
    enum class Kind : uint8_t {
        unusable,  // `id` is the text that says why.
        number,    // `id` is its step.
        record,
        closure,   // Of the procedure `id`, whose first arguments are its parts.
        captured,  // The capture `id`, as an object or as a place.
        cell,      // A place within the cell `id`.
        memory,    // A view or an array. Its parts are the number of its storage, and the indices so far.
        element,   // The same with all its indices, as a place that starts at the leaf `id`.
        group,
    };

    Kind kind = Kind::unusable;
    int type = 0;  // Of a memory, that of its elements.
    int id = 0;
    std::vector<Value> parts{};
    std::vector<int> path{};  // The fields on the way into a cell, or the storages that a memory may be.
};

struct State {
    std::map<int, Value> cells;  // The local variables of every call under way, and the objects.
    std::vector<Value> stack;
};

/// A place where paths meet. It first assumes that they bring the same values, and learns where they do not. What it
/// learns from the end of a loop comes too late for the loop's body, which is then flattened again.
class Junction {
public:
    /// Returns whether it has learnt anything. `mixed` is the text for a value that cannot be kept.
    bool admit(const State& model, const State& arrival, int mixed);

    /// Makes one arrival's state fit them all, with phis of a block.
    void loosen(State& state, Builder& builder, int block) const;

    /// Ends the block of an admitted arrival with a jump to the junction's.
    static void connect(Program& program, const State& arrival, int from, const State& model, int to);

    /// Whether a path may arrive after its block has been flattened.
    bool is_revisited = false;

private:
    struct Loosening {
        int lost = -1;  // The text that says why.
        std::vector<int> storages;
    };

    bool admit(const Value& model, const Value& arrival, std::vector<int>& path, int mixed);

    // A path starts with a cell, or with -1 less a place on the stack.
    std::map<std::vector<int>, Loosening> loosenings_;
};

}  // namespace culvert::lambda
