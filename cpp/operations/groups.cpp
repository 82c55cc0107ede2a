#include "operations/groups.hpp"

#include "operations/packing.hpp"
#include "operations/sorting.hpp"

namespace culvert::operations {

Groups::Groups(Operation& op, const Block& keys)
    : sorted(op.allocate(keys.type, {keys.size()})),
      order(op.allocate(Type::int64, sorted.shape)),
      starts(op.allocate(Type::boolean, sorted.shape)) {
    const int64_t count = keys.size();
    if (count == 0) return;
    const Block all = packed(op, keys);
    sort(op, primitives::Direction::rising, {all.reshape({count}), all.owner}, 0, &sorted, &order);
    fill(op, Coefficient::of(Type::boolean, 1), starts.index(0, 0));
    evaluate(op, Expression(sorted.slice(0, 1, count)).then(Opcode::unequal, sorted.slice(0, 0, count - 1)),
             starts.slice(0, 1, count));
}

}  // namespace culvert::operations
