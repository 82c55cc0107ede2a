#include <map>

#include "lambda/passes.hpp"

namespace culvert::lambda {
namespace {

// Every GPU has 48 KiB for a group, of which its collectives take a little.
constexpr int64_t most_shared_bytes = 47 << 10;
constexpr int64_t most_local_bytes = 16 << 10;
constexpr size_t most_results = 64;

std::vector<bool> find_needed(const Program& program) {
    std::vector<bool> needed(program.steps.size());
    std::vector<Id> unvisited;
    std::multimap<Id, Id> sources;
    for (const BasicBlock& block : program.blocks) {
        for (const Id id : block.steps) {
            if (!is_pure(program[id].action) && program[id].action != Action::load) unvisited.push_back(id);
        }
        if (block.condition >= 0) unvisited.push_back(block.condition);
        for (const auto& [phi, value] : block.moves) sources.emplace(phi, value);
    }
    while (!unvisited.empty()) {
        const Id id = unvisited.back();
        unvisited.pop_back();
        if (needed[id]) continue;
        needed[id] = true;
        std::ranges::copy(program[id].operands, std::back_inserter(unvisited));
        for (auto [source, end] = sources.equal_range(id); source != end; ++source) unvisited.push_back(source->second);
        // A report names the phase's item.
        if (program[id].action == Action::begin_phase) unvisited.push_back(program.phase_items[program[id].phase]);
    }
    return needed;
}

void require_room(const Program& program, Storage::Space space, int64_t most, const char* whose) {
    int64_t bytes = 0;
    for (const Storage& storage : program.storages) {
        if (!storage.used || storage.space != space) continue;
        for (const Leaf& leaf : storage.leaves)
            bytes += divide_up(storage.extents.product() * size_of(leaf.type), 8) * 8;
        if (bytes > most)
            fail(CULVERT_UNSUPPORTED, "a lambda cannot make more than ", most, " bytes of arrays for ", whose,
                 "; use a view (at ", program.texts[storage.where], ")");
    }
}

void give_words(Program& program, const std::vector<bool>& needed) {
    std::vector<int> wanted;
    for (Id id = 0; id < std::ssize(program.steps); ++id) {
        if (needed[id] && program[id].action == Action::capture) wanted.push_back(static_cast<int>(program[id].number));
    }
    for (const Storage& storage : program.storages) {
        if (storage.used && storage.space == Storage::Space::view) wanted.push_back(storage.capture);
    }
    // A map's own arrays are roots, and come last.
    std::ranges::sort(wanted, {}, [&](int capture) { return std::pair(program.captures[capture].field < 0, capture); });
    program.words = program.axes;
    for (const int capture : wanted) program.captures[capture].word = program.words++;
}

void find_equals(Program& program) {
    std::map<std::tuple<Action, Op, Type, int64_t, std::vector<Id>>, Id> firsts;
    program.same.clear();
    for (Id id = 0; const Step& step : program.steps) {
        std::vector<Id> operands;
        for (const Id operand : step.operands) operands.push_back(program.same[operand]);
        const bool repeats = step.action == Action::compute || step.action == Action::convert;
        program.same.push_back(
            repeats ? firsts.try_emplace({step.action, step.op, step.through, step.number, operands}, id).first->second
                    : id);
        ++id;
    }
}

}  // namespace

void prune(Program& program) {
    const std::vector<bool> needed = find_needed(program);
    for (Id id = 0; id < std::ssize(program.steps); ++id) {
        const Step& step = program[id];
        if (!needed[id]) continue;
        for (const int place : step.storages) {
            Storage& storage = program.storages[place];
            storage.used = true;
            storage.written |= step.action == Action::store || step.action == Action::atomic;
            if (storage.where < 0) storage.where = step.where;
        }
    }
    for (BasicBlock& block : program.blocks) {
        std::erase_if(block.steps, [&](Id id) { return !needed[id]; });
        std::erase_if(block.moves, [&](const BasicBlock::Move& move) { return !needed[move.phi]; });
    }
    require_room(program, Storage::Space::shared, most_shared_bytes, "a group");
    require_room(program, Storage::Space::local, most_local_bytes, "an item");
    if (program.reduces() && program.results.size() > most_results)
        fail(CULVERT_UNSUPPORTED, "a lambda cannot reduce records of more than ", most_results, " numbers");
    program.has_loops = std::ranges::count(loop_heads(program), true) > 0;
    give_words(program, needed);
    find_equals(program);
}

std::vector<int> count_uses(const Program& program) {
    std::vector<int> uses(program.steps.size());
    for (const BasicBlock& block : program.blocks) {
        for (const Id id : block.steps) {
            for (const Id operand : program[id].operands) ++uses[operand];
        }
        if (block.condition >= 0) ++uses[block.condition];
        for (const BasicBlock::Move& move : block.moves) ++uses[move.value];
    }
    return uses;
}

std::vector<bool> loop_heads(const Program& program) {
    std::vector<bool> heads(program.blocks.size());
    for (int from = 0; const BasicBlock& block : program.blocks) {
        for (const int target : block.targets) heads[target] = heads[target] || target <= from;
        ++from;
    }
    return heads;
}

}  // namespace culvert::lambda
