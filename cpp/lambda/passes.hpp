// What is done to a program once it has been flattened.
#pragma once

#include "lambda/front/program.hpp"

namespace culvert::lambda {

/// Drops what has no effect, notes what is used, and gives each capture that is left its word. It refuses arrays that
/// a GPU has no room for.
void prune(Program& program);

/// A plain loop may add to one element from several items, as in counts[bin]++. This makes such a sum atomic, unless
/// its index looks like the item's own. A guess that is wrong in that direction is a race that the program had anyway.
void mend_collisions(Program& program);

/// How many steps, conditions and moves take each step's value.
std::vector<int> count_uses(const Program& program);

/// Whether some jump goes back to each block.
std::vector<bool> loop_heads(const Program& program);

/// For each block that is one of several entries of a loop, as a goto can make it, the first of those, and otherwise
/// -1.
std::vector<int> shared_entries(const Program& program);

}  // namespace culvert::lambda
