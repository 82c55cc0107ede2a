#include "lambda/front/junction.hpp"

namespace culvert::lambda {
namespace {

using Kind = Value::Kind;

bool names_storages(const Value& value) { return value.kind == Kind::memory || value.kind == Kind::element; }

bool are_alike(const Value& a, const Value& b) {
    return a.kind == b.kind && a.type == b.type && a.parts.size() == b.parts.size() &&
           (a.kind == Kind::number || (a.id == b.id && (names_storages(a) || a.path == b.path)));
}

void add_moves(Program& program, const Value& arrival, int from, const Value& model, int to) {
    if (model.kind == Kind::number && model.id != arrival.id && program[model.id].block == to)
        program.blocks[from].moves.push_back({model.id, arrival.id});
    for (size_t i = 0; i < model.parts.size(); ++i) add_moves(program, arrival.parts[i], from, model.parts[i], to);
}

}  // namespace

bool Junction::admit(const State& model, const State& arrival, int mixed) {
    require_sound(model.stack.size() == arrival.stack.size(), "paths meet with stacks of different heights");
    bool learnt = false;
    std::vector<int> path{0};
    const Value missing{.id = mixed};
    for (const auto& [cell, value] : model.cells) {
        const auto other = arrival.cells.find(cell);
        path[0] = cell;
        learnt |= admit(value, other != arrival.cells.end() ? other->second : missing, path, mixed);
    }
    for (int place = 0; place < std::ssize(model.stack); ++place) {
        path[0] = -1 - place;
        learnt |= admit(model.stack[place], arrival.stack[place], path, mixed);
    }
    return learnt;
}

bool Junction::admit(const Value& model, const Value& arrival, std::vector<int>& path, int mixed) {
    if (model.kind == Kind::unusable) return false;
    if (!are_alike(model, arrival)) {
        loosenings_[path].lost = arrival.kind == Kind::unusable ? arrival.id : mixed;
        return true;
    }
    if (model.kind == Kind::number) return model.id != arrival.id && loosenings_.try_emplace(path).second;
    bool learnt = false;
    if (names_storages(model) && !std::ranges::includes(model.path, arrival.path)) {
        std::vector<int>& storages = loosenings_[path].storages;
        storages.insert(storages.end(), arrival.path.begin(), arrival.path.end());
        learnt = true;
    }
    for (int i = 0; i < std::ssize(model.parts); ++i) {
        path.push_back(i);
        learnt |= admit(model.parts[i], arrival.parts[i], path, mixed);
        path.pop_back();
    }
    return learnt;
}

void Junction::loosen(State& state, Builder& builder, int block) const {
    for (const auto& [path, loosening] : loosenings_) {
        Value* value = nullptr;
        if (const auto cell = state.cells.find(path[0]); cell != state.cells.end()) value = &cell->second;
        if (path[0] < 0 && -1 - path[0] < std::ssize(state.stack)) value = &state.stack[-1 - path[0]];
        for (size_t depth = 1; value != nullptr && depth < path.size(); ++depth)
            value = path[depth] < std::ssize(value->parts) ? &value->parts[path[depth]] : nullptr;
        if (value == nullptr || value->kind == Kind::unusable) continue;
        if (loosening.lost >= 0) {
            *value = {.id = loosening.lost};
        } else if (value->kind == Kind::number) {
            value->id = builder.phi(builder.type(value->id), block);
        } else if (names_storages(*value)) {
            std::vector<int>& storages = value->path;
            storages.insert(storages.end(), loosening.storages.begin(), loosening.storages.end());
            std::ranges::sort(storages);
            storages.erase(std::unique(storages.begin(), storages.end()), storages.end());
        }
    }
}

void Junction::connect(Program& program, const State& arrival, int from, const State& model, int to) {
    for (const auto& [cell, value] : model.cells) {
        if (value.kind != Kind::unusable) add_moves(program, arrival.cells.at(cell), from, value, to);
    }
    for (size_t place = 0; place < model.stack.size(); ++place)
        add_moves(program, arrival.stack[place], from, model.stack[place], to);
    program.blocks[from].targets = {to};
}

}  // namespace culvert::lambda
