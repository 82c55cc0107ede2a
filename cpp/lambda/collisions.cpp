#include "lambda/passes.hpp"

namespace culvert::lambda {
namespace {

// What a value tells of its item. Each axis of the launch, and then of a phase, has a bit for the low part of its
// index and one for the high part, so that i / n and i % n together tell all of i.
struct Traces {
    unsigned kept = 0;
    unsigned lost = 0;  // On the way through memory, or through a function that maps many to one.

    friend bool operator==(const Traces&, const Traces&) = default;
};

constexpr unsigned low_parts = 0x555;

constexpr unsigned axes_from(int first, int64_t count) { return ((1U << 2 * count) - 1) << 2 * first; }

Traces operator|(const Traces& a, const Traces& b) { return {a.kept | b.kept, a.lost | b.lost}; }

unsigned kept_by(const Step& step) {
    if (step.action == Action::convert) return ~0U;
    if (step.action != Action::compute) return 0;
    switch (step.op) {
        case Op::add:
        case Op::subtract:
        case Op::multiply:
        case Op::negate:
        case Op::bit_or:
        case Op::bit_xor:
        case Op::shift_left: return ~0U;
        case Op::modulo:
        case Op::modulo_unsigned:
        case Op::bit_and: return low_parts;
        case Op::divide:
        case Op::divide_unsigned:
        case Op::shift_right:
        case Op::shift_unsigned: return ~low_parts;
        default: return 0;
    }
}

Traces traces_of(const Step& step, const std::vector<Traces>& known) {
    if (step.action == Action::within) return {axes_from(most_axes + static_cast<int>(step.number % 4), 1)};
    Traces all;
    for (const Id operand : step.operands) all = all | known[operand];
    // An atomic operation hands each item a number of its own.
    if (step.action == Action::atomic) return {~0U};
    return {all.kept & (is_integer(step.type) ? kept_by(step) : 0), all.kept | all.lost};
}

std::vector<Traces> trace(const Program& program) {
    std::vector<Traces> traces(program.steps.size());
    for (Id id = 0; id < std::ssize(program.steps); ++id) {
        if (program[id].action == Action::index) traces[id] = {axes_from(static_cast<int>(program[id].number), 1)};
    }
    const std::vector<bool> heads = loop_heads(program);
    for (std::vector<Traces> before; before != traces;) {
        before = traces;
        for (const BasicBlock& block : program.blocks) {
            for (const Id id : block.steps) traces[id] = traces_of(program[id], traces);
            for (const auto& [phi, value] : block.moves) {
                traces[phi] = traces[phi] | traces[value];
                // A loop from offsets[i] walks the item's own stretch.
                if (heads[program[phi].block]) traces[phi].kept |= traces[phi].lost;
            }
        }
    }
    return traces;
}

class Mender {
public:
    explicit Mender(Program& program) : program_(program), uses_(count_uses(program)), traces_(trace(program)) {}

    void mend(BasicBlock& block) {
        for (const Id id : std::vector(block.steps)) {
            if (program_[id].action != Action::store) continue;
            const Id sum = program_[id].operands.back();
            const Step& sums = program_[sum];
            if (sums.action != Action::compute || sums.block != program_[id].block ||
                (sums.op != Op::add && sums.op != Op::subtract) || uses_[sum] > 1)
                continue;
            for (size_t side = 0; side < (sums.op == Op::add ? 2 : 1); ++side) {
                if (!reads_target(sums.operands[side], id, block) || !may_collide(program_[id])) continue;
                std::erase(block.steps, sums.operands[side]);
                make_atomic(block, id, sum, sums.operands[1 - side]);
                break;
            }
        }
    }

private:
    [[nodiscard]] bool reads_target(Id id, Id store_id, const BasicBlock& block) const {
        const Step& load = program_[id];
        const Step& store = program_[store_id];
        if (load.action != Action::load || uses_[id] > 1 || load.leaf != store.leaf || load.indices != store.indices ||
            load.storages != store.storages || size_of(store.through) < 4)
            return false;
        for (int k = 0; k <= load.indices; ++k) {
            if (!are_equal(load.operands[k], store.operands[k], 0)) return false;
        }
        const auto writes = [&](Id between) {
            return program_[between].action == Action::store || program_[between].action == Action::atomic;
        };
        return load.block == store.block &&
               std::none_of(std::ranges::find(block.steps, id), std::ranges::find(block.steps, store_id), writes);
    }

    // Java spells an index out twice, with any reading that it needs.
    [[nodiscard]] bool are_equal(Id first, Id second, int depth) const {
        if (program_.same[first] == program_.same[second]) return true;
        const Step& a = program_[first];
        const Step& b = program_[second];
        const auto kind = [](const Step& step) {
            return std::tie(step.action, step.op, step.through, step.number, step.storages, step.leaf);
        };
        const bool repeats = a.action == Action::compute || a.action == Action::convert ||
                             (a.action == Action::load && std::ranges::none_of(a.storages, [&](int storage) {
                                  return program_.storages[storage].written;
                              }));
        return repeats && depth < 10 && kind(a) == kind(b) &&
               std::ranges::equal(a.operands, b.operands, [&](Id x, Id y) { return are_equal(x, y, depth + 1); });
    }

    bool may_collide(const Step& store) {
        const Storage::Space space = program_.storages[store.storages[0]].space;
        unsigned told = 0;
        for (int k = 1; k <= store.indices; ++k) told |= traces_[store.operands[k]].kept;
        unsigned phase = 0;
        for (const Step& step : program_.steps) {
            if (step.action == Action::within && step.phase == store.phase)
                phase = axes_from(most_axes, step.number / 4);
        }
        const bool among_items = space == Storage::Space::view && (axes_from(0, program_.axes) & ~told) != 0;
        program_.items_collide |= among_items;
        return among_items || (space != Storage::Space::local && (phase & ~told) != 0);
    }

    void make_atomic(BasicBlock& block, Id store_id, Id sum_id, Id term) {
        Step& store = program_.steps[store_id];
        Step& sum = program_.steps[sum_id];
        store.action = Action::atomic;
        store.op = Op::add;
        if (sum.op == Op::add) {
            store.operands.back() = term;
            std::erase(block.steps, sum_id);
        } else {
            sum.op = Op::negate;
            sum.operands = {term};
            program_.same[sum_id] = sum_id;
        }
    }

    Program& program_;
    std::vector<int> uses_;
    std::vector<Traces> traces_;
};

}  // namespace

void mend_collisions(Program& program) {
    Mender mender(program);
    for (BasicBlock& block : program.blocks) mender.mend(block);
}

}  // namespace culvert::lambda
