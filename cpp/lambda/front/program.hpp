// A lambda with every call inlined and every object taken apart: blocks of steps on numbers, each of which is assigned
// once.
#pragma once

#include "lambda/front/assembly.hpp"
#include "runtime/fault_sites.hpp"
#include "view/view.hpp"

namespace culvert::lambda {

/// The place of a step, and so a name for its value.
using Id = int32_t;

/// In place of an axis: all the elements in a row, in row-major order.
inline constexpr int flat = -1;

enum class Action : uint8_t {
    // These are in no block.
    constant,   // `number` has its bits.
    capture,    // Of the capture `number`.
    extent,     // Of its one storage, along the axis `number`.
    index,      // Of the item or the group, along the axis `number`.
    thread,     // Its place in its group.
    parameter,  // Of a routine that is a function.
    phi,        // The blocks that jump to its block set it.

    compute,
    convert,  // Through a stored type. `number` is 1 if the operand is unsigned.

    // An index of a phase's item, which is its first operand and lies from 0 to below its second. `number` is its axis,
    // plus four times their number.
    within,

    // The operands of these three are the number of the storage, the indices, and then any values.
    load,
    store,
    atomic,  // With `choose` it exchanges, and with `equal` it does so if the element has its last operand.

    check,        // The site `number` fails if its operand is not 0.
    check_index,  // The same, unless its first operand lies from 0 to below its second.
    clear,
    begin_phase,
    end_phase,
    collect,      // Its operand, combined over the group.
    prefix_sums,  // It gives the total.
    result,
};

constexpr bool is_pure(Action action) { return action <= Action::within; }
constexpr bool is_check(Action action) { return action == Action::check || action == Action::check_index; }

struct Step {
    Action action;
    Type type = Type::int32;
    std::vector<Id> operands{};
    int64_t number = 0;
    Op op = Op::add;
    Type through = Type::int32;

    std::vector<int> storages{};  // Those that it may be about.
    int indices = 0;
    int leaf = 0;

    int block = -1;
    int where = -1;
    int phase = -1;
};

struct BasicBlock {
    struct Move {
        Id phi;
        Id value;
    };

    std::vector<Id> steps;

    /// With none it ends its routine. With two it goes to the first if the condition is not 0, and no other block goes
    /// to either.
    std::vector<int> targets;
    Id condition = -1;
    std::vector<Move> moves;  // They happen at once, on the way to its only target.
};

/// Its blocks lie together, and each comes after one that goes to it.
struct Routine {
    int first = 0;
    int end = 0;
};

/// One number within a value.
struct Leaf {
    Type type;
    int64_t offset;
};

/// Elements that are reached by indices.
struct Storage {
    enum class Space : uint8_t { view, shared, local };

    /// Whether an element is just one number.
    [[nodiscard]] bool is_plain() const { return leaves.size() == 1 && size_of(leaves[0].type) == bytes; }

    Space space;
    std::vector<Leaf> leaves;
    int64_t bytes;   // Of an element.
    Shape extents;   // A view's are known only at a launch.
    int capture;     // Of a view.
    int where = -1;  // Of its first use.
    bool used = false;
    bool written = false;
    unsigned index_counts = 0;  // Has the bit of each number of indices that it is used with.
};

/// A field that is reached from the lambda's object, or that object itself.
struct Capture {
    int parent;  // -1 for a root or a static field.
    int field;   // -1 for a root.
    int root;
    int type;
    int word = -1;  // Its place in a launch's words, if it has one.
};

struct Program {
    [[nodiscard]] const Step& operator[](Id id) const { return steps[id]; }

    [[nodiscard]] std::optional<int64_t> known(Id id) const {
        return steps[id].action == Action::constant ? std::optional(steps[id].number) : std::nullopt;
    }

    [[nodiscard]] bool reduces() const { return form == Form::sum || form == Form::reduce; }

    /// Whether one thread must do a step for its whole group.
    [[nodiscard]] bool is_groups_own(const Step& step) const { return form == Form::groups && step.phase < 0; }

    Form form;
    int axes;
    int group_size;
    Type index;

    std::vector<Step> steps;
    std::vector<BasicBlock> blocks;
    Routine body;

    /// A reduction's operator, or a map as a function of numbers.
    Routine function;
    std::vector<Leaf> results;
    std::vector<Type> operands;  // Of a map that has such a function.

    std::vector<Id> phase_items;
    std::vector<Storage> storages;
    std::vector<Capture> captures;
    std::vector<fault_sites::Site> sites;
    std::vector<std::string> texts;

    int words = 0;
    bool has_loops = false;

    /// For each step, the first that always has the same value.
    std::vector<Id> same;

    /// Whether different items add to the same element of a view with no atomics, as a plain loop may.
    bool items_collide = false;
};

}  // namespace culvert::lambda
