#include "lambda/arguments.hpp"

#include "runtime/aliases.hpp"

namespace culvert::lambda {
namespace {

using SlotKind = Slot::Kind;

// An array of bytes has a struct in each row.
struct Elements {
    Elements(const Storage& storage, const View& array, const std::string& where) : array(array), rank(array.rank()) {
        require(!array.conjugated, "the view at ", where, " is of a conjugated array; copy the array first");
        const bool is_rows = size_of(array.type) != storage.bytes;
        if (is_rows) {
            require(size_of(array.type) == 1 && rank > 0 && array.shape[rank - 1] == storage.bytes &&
                        (array.strides[rank - 1] == 1 || array.size() == 0),
                    "the view at ", where, " has elements of ", storage.bytes, " bytes, but its array is ", array.type,
                    " with shape ", array.shape);
            --rank;
            unit = storage.bytes;
        }
        bool is_aligned = true;
        for (int axis = 0; is_rows && axis < rank; ++axis)
            is_aligned &= array.shape[axis] < 2 || array.strides[axis] % unit == 0;
        const auto start = reinterpret_cast<uintptr_t>(array.data());
        for (const Leaf& leaf : storage.leaves) is_aligned &= (start & (size_of(leaf.type) - 1)) == 0;
        require(is_aligned, "the view at ", where,
                " is of an array whose elements are not aligned; copy the array first");
    }

    [[nodiscard]] int64_t stride(int axis) const { return array.shape[axis] > 1 ? array.strides[axis] / unit : 1; }

    /// The step from each to the next in row-major order, if there is one.
    [[nodiscard]] std::optional<int64_t> step() const {
        int64_t found = 1;
        int64_t run = 1;
        for (int axis = rank; axis-- > 0 && array.size() > 0; run *= array.shape[axis]) {
            if (run == 1) found = stride(axis);
            if (array.shape[axis] > 1 && stride(axis) != found * run) return std::nullopt;
        }
        return found;
    }

    const View& array;
    int rank;
    int64_t unit = 1;
};

}  // namespace

Signature::Signature(const Program& program) : program_(program) {
    for (int axis = 0; axis < program.axes; ++axis) add({SlotKind::count, axis});
    for (int capture = 0; capture < std::ssize(program.captures); ++capture) {
        const Capture& facts = program.captures[capture];
        if (facts.word >= 0 && facts.field >= 0 && is_type(facts.type)) add({SlotKind::capture, capture});
    }
    for (int storage = 0; storage < std::ssize(program.storages); ++storage) {
        if (program.storages[storage].used && program.storages[storage].space == Storage::Space::view)
            add_view(storage);
    }
    if (program.reduces()) {
        for (const SlotKind kind : {SlotKind::each, SlotKind::terms, SlotKind::partials, SlotKind::totals}) add({kind});
    }
    if (program.has_loops || (!program.reduces() && (program.axes > 1 || program.index == Type::int64))) {
        for (int axis = 0; axis < program.axes; ++axis) add({SlotKind::origin, axis});
    }
    if (!program.sites.empty()) {
        add({SlotKind::alarm});
        add({SlotKind::claim});
    }
    if (slots.size() > most_slots || views.size() > most_views)
        fail(CULVERT_UNSUPPORTED, "a lambda cannot capture so much: a kernel takes ", most_slots, " words, and its ",
             views.size(), " views and its numbers need ", slots.size(), "; put the numbers in an array");
}

void Signature::add(const Slot& slot) {
    if (places_.try_emplace(slot, static_cast<int>(slots.size())).second) slots.push_back(slot);
}

void Signature::add_view(int storage) {
    views.push_back(storage);
    add({SlotKind::memory, storage});
    add({SlotKind::offset, storage});
    for (const Step& step : program_.steps) {
        if (step.action == Action::extent && step.storages[0] == storage)
            add({SlotKind::extent, storage, static_cast<int>(step.number)});
    }
    for (int indices = 1; indices <= max_rank; ++indices) {
        for (int axis = 0; axis < indices && (program_.storages[storage].index_counts >> indices & 1) != 0; ++axis)
            add({SlotKind::stride, storage, indices == 1 ? flat : axis});
    }
}

int Signature::place(const Slot& slot) const {
    const auto found = places_.find(slot);
    return found != places_.end() ? found->second : -1;
}

int Signature::place_of_given(const Step& step) const {
    const auto number = static_cast<int>(step.number);
    if (step.action == Action::extent) return place({SlotKind::extent, step.storages[0], number});
    return place({step.action == Action::capture ? SlotKind::capture : SlotKind::count, number});
}

void Signature::bind(const Words& words, Arguments& arguments) const {
    arguments.arrays = words.arrays;
    arguments.is_narrow = arguments.are_apart = true;
    const int64_t most_count = program_.index == Type::int32 ? INT32_MAX : INT64_MAX;
    double items = 1;
    size_t place = 0;
    for (; place < static_cast<size_t>(program_.axes); ++place) {
        const int64_t count = arguments.values[place] = words.values[place];
        require(count >= 0 && count <= most_count, "a count is ", count, "; it must be from 0 to ", most_count);
        items *= static_cast<double>(count);
    }
    const bool has_groups = program_.form == Form::groups;
    const int64_t most_items = fault_sites::most_items / (has_groups ? largest_group : 1);
    if (items > static_cast<double>(most_items))
        fail(CULVERT_UNSUPPORTED, items, has_groups ? " groups" : " items", " are past the limit of ", most_items);
    arguments.items = static_cast<int64_t>(items);
    for (; place < slots.size() && slots[place].kind == SlotKind::capture; ++place) {
        const Capture& capture = program_.captures[slots[place].subject];
        const int64_t word = words.values[capture.word];
        arguments.values[place] = size_of(static_cast<Type>(capture.type)) < 8 ? static_cast<int32_t>(word) : word;
    }
    for (size_t k = 0; k < views.size(); ++k) {
        const Storage& storage = program_.storages[views[k]];
        const View& array = *words.arrays[k];
        place = bind_view(place, storage, array, arguments);
        for (size_t other = 0; other < k && arguments.are_apart; ++other) {
            const View& earlier = *words.arrays[other];
            if (storage.written || program_.storages[views[other]].written)
                arguments.are_apart = !aliases::meet(*array.buffer, array.range(), *earlier.buffer, earlier.range());
        }
    }
    std::fill(arguments.values.begin() + static_cast<std::ptrdiff_t>(place),
              arguments.values.begin() + std::ssize(slots), 0);
}

// Gives the place after its slots.
size_t Signature::bind_view(size_t place, const Storage& storage, const View& array, Arguments& arguments) const {
    const std::string& where = program_.texts[storage.where];
    const Elements elements(storage, array, where);
    const auto shape = [&] { return array.shape.part(0, elements.rank); };
    if (const unsigned others = storage.index_counts & ~(2U | 1U << elements.rank); others != 0)
        fail(CULVERT_INVALID_ARGUMENT, "the view at ", where, " is used with ", std::countr_zero(others),
             " indices, but its shape is ", shape());
    const ByteRange range = array.range();
    arguments.is_narrow &= range.end - range.begin <= INT32_MAX * storage.bytes;
    arguments.values[place++] = 0;
    arguments.values[place++] = array.offset / (storage.is_plain() ? storage.bytes : 1);
    for (; place < slots.size() && (slots[place].kind == SlotKind::extent || slots[place].kind == SlotKind::stride);
         ++place) {
        const auto [kind, subject, axis] = slots[place];
        if (axis >= elements.rank)
            fail(CULVERT_INVALID_ARGUMENT, "the view at ", where, " has no axis ", axis, "; its shape is ", shape());
        int64_t& value = arguments.values[place];
        if (kind == SlotKind::extent) {
            value = axis == flat ? array.size() / elements.unit : array.shape[axis];
            arguments.is_narrow &= value <= INT32_MAX;
        } else if (const std::optional<int64_t> stride = axis == flat ? elements.step() : elements.stride(axis)) {
            value = *stride;
        } else {
            fail(CULVERT_INVALID_ARGUMENT, "the view at ", where, " is used with one index, but its elements of shape ",
                 shape(),
                 " are not evenly spaced in row-major order; use an index for each axis, or copy the array first");
        }
    }
    return place;
}

}  // namespace culvert::lambda
