#pragma once

#include "solver/ordering/graph.hpp"

namespace culvert::solver {

/// Puts a few of a graph's vertices in the order of minimum degree. Their neighbours outside count towards the degrees,
/// and are eliminated later.
void order_small_part(const Pattern& graph, std::span<Index> vertices);

}  // namespace culvert::solver
