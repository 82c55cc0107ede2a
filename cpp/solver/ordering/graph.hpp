// The graphs that orderings and elimination trees work on. A graph is a symmetric pattern with no diagonal.
#pragma once

#include "runtime/context.hpp"
#include "sparse/pattern.hpp"

namespace culvert::solver {

using sparse::Index;
using sparse::Indices;
using sparse::Pattern;

/// The graph of A + Aᵀ.
Pattern symmetric_graph(const Pattern& a);

/// A graph with a vertex for each of `kept`, which also stands for its partner, unless that is -1.
Pattern merged_graph(const Pattern& graph, const Indices& kept, const Indices& partners);

/// A pattern with its rows in another order.
Pattern with_rows(const Pattern& a, const Indices& rows);

/// The graph of AᵀA, without the rows of A so full that they would join nearly all columns and hide the rest.
Pattern column_graph(const Pattern& a, const Budget& budget);

/// The column of a row that comes first in an order, given each column's position there. The row is not empty.
Index leading_column(std::span<const Index> row, const Indices& positions);

/// A graph no larger than A whose elimination, in an order, fills exactly as that of AᵀA does. Each row of A joins its
/// leading column to its others. Neighbours are unsorted, and may repeat.
Pattern star_graph(const Pattern& a, const Indices& order);

}  // namespace culvert::solver
