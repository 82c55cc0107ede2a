// Runs a lambda's procedures on values that stand for what the device will compute, and so turns them into a Program.
// flattening.cpp has the control flow, flattening_places.cpp the variables, captures and arrays, and
// flattening_groups.cpp the phases.
#pragma once

#include <functional>
#include <set>

#include "lambda/front/junction.hpp"

namespace culvert::lambda {

class Flattener {
public:
    explicit Flattener(Assembly assembly);

    /// What a lambda cannot do is CULVERT_UNSUPPORTED.
    Program run();

private:
    using Kind = Value::Kind;

    struct Arrival {
        State state;
        int block;  // It has no end yet.
    };

    /// One inlined call. Its parts are named by the places of their first orders, and its end by their number.
    struct Frame {
        int procedure;
        int number;  // The same call has it in every pass.
        Frame* caller;
        size_t base;  // Of its stack.
        int place = 0;
        int where = -1;                                                 // Of the call.
        std::map<std::pair<int, int>, std::vector<Arrival>> waiting{};  // By rank, and then by part.
        std::map<int, std::optional<Arrival>> opened{};
    };

    /// The rank of each part of a procedure. But for loops, each part comes after all that lead to it.
    struct Outline {
        std::vector<int> ranks;
        std::set<int> loops;
    };

    // In flattening.cpp.
    void flatten_body();
    void flatten_function();
    void start(Routine& routine);
    void finish(Routine& routine, bool gives);
    const Outline& outline(int procedure);
    bool invoke(int procedure);
    void open(int part, std::vector<Arrival> arrivals);
    void go_to(int part, Arrival arrival);
    Junction& junction(int part);
    void follow(int part);
    bool obey(const Order& order);
    bool branch(const Order& order);
    bool construct(const Order& order);
    void compute(Op op);
    void copy_slots(int64_t slots, int64_t under);
    size_t values_in(int64_t slots, size_t above) const;
    void check(Action action, std::vector<Id> operands, int32_t fault);

    void push(Value value) { state_.stack.push_back(std::move(value)); }
    void push(Id step) { push(number(step)); }
    Value pop();
    std::vector<Value> pop(int64_t count);
    [[nodiscard]] Value number(Id step) const { return {Kind::number, static_cast<int>(builder_.type(step)), step}; }
    Id step_of(const Value& value);
    Id integer(const Value& value);
    const Value& expect(const Value& value, Kind kind);
    int text_number(const std::string& content);
    [[noreturn]] void refuse(const std::string& what) const;

    // In flattening_places.cpp.
    void obey_for_place(const Order& order);
    int cell(int slot);
    Value& within_cell(const Value& place);
    void spoil(Kind kind, int id);
    Value captured(int parent, int field, int root, int type);
    Value member(const Value& owner, int field);
    Value read(const Value& place, int depth = 0);
    void write(const Value& place, const Value& value);
    Value zero(int type, int depth = 0);
    void add_leaves(int type, int64_t offset, std::vector<Leaf>& leaves, int depth = 0);
    std::vector<Leaf> leaves_of(int type);
    Value assemble(int type, const std::function<Id()>& next);
    void take_apart(const Value& value, int type, std::vector<Id>& steps);
    int storage(std::pair<int, int> key, Storage::Space space, int element);
    Value memory(int storage, int element);
    Value new_array(int element, const std::vector<Value>& extents);
    Value element(Value memory, const std::vector<Value>& indices);
    Id extent(const Value& memory, int axis);
    Step access(Action action, const Value& element, int leaf);
    Id atomic(Op op);

    // In flattening_groups.cpp.
    void obey_for_group(const Order& order);
    void phase(int axes, std::optional<std::pair<Op, Type>> total);

    Assembly assembly_;
    Program program_;
    Builder builder_{program_};
    State state_;
    Frame* frame_ = nullptr;
    bool is_in_body_ = true;
    int depth_ = 0;
    int phases_ = 0;
    std::set<int> groups_cells_;  // Those from before the phase that is under way.

    // These last from pass to pass.
    bool must_repeat_ = false;
    int64_t work_ = 0;
    std::map<int, Outline> outlines_;
    std::map<std::tuple<int, int, int>, int> frames_;
    std::map<std::pair<int, int>, Junction> junctions_;
    std::map<std::pair<int, int>, int> cells_;
    std::map<std::pair<int, int>, int> storages_;
    std::map<std::tuple<int, int, int>, int> captures_;
    std::map<std::string, int> texts_;
};

}  // namespace culvert::lambda
