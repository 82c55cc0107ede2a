#include "operations/groups.hpp"

#include "operations/packing.hpp"
#include "operations/sorting.hpp"

namespace culvert::operations {

Groups::Groups(Operation& op, const Block& keys, bool wants_order)
    : sorted(op.allocate(keys.type, {keys.size()})),
      order(op.allocate(Type::int64, {wants_order || is_complex(keys.type) ? keys.size() : 0})),
      starts(op.allocate(Type::boolean, sorted.shape)) {
    const int64_t count = keys.size();
    if (count == 0) return;
    const Block all = packed(op, keys);
    const Block line = all.as(all.reshape({count}));
    if (is_complex(keys.type)) {
        // The second sort keeps the order of the first among equal real parts.
        const Block first = op.allocate(Type::int64, {count});
        const Block second = op.allocate(Type::int64, {count});
        sort(op, primitives::Direction::rising, line.as(line.part(true)), 0, nullptr, &first);
        gather(op, line, primitives::pointing_at(first, count), sorted);
        sort(op, primitives::Direction::rising, sorted.as(sorted.part(false)), 0, nullptr, &second);
        gather(op, first, primitives::pointing_at(second, count), order);
        gather(op, line, primitives::pointing_at(order, count), sorted);
    } else {
        sort(op, primitives::Direction::rising, line, 0, &sorted, wants_order ? &order : nullptr);
    }
    fill(op, Coefficient::of(Type::boolean, 1), starts.index(0, 0));
    evaluate(op, Expression(sorted.slice(0, 1, count)).then(Opcode::unequal, sorted.slice(0, 0, count - 1)),
             starts.slice(0, 1, count));
}

}  // namespace culvert::operations
