// Matchings of rows to columns whose entries have the largest product.
#pragma once

#include "oversight/watch.hpp"
#include "solver/levels.hpp"
#include "solver/ordering/graph.hpp"
#include "solver/scaling.hpp"

namespace culvert::solver {

/// Lowers or raises each row, and then each column, until its largest entry is 1.
void level_maxima(const Levels& a, Scaling& scaling);

struct Matched {
    Indices rows;           // Of each column.
    Index impossible = -1;  // A row that can have no column, which makes the matrix singular.
};

/// For a square matrix, in a scaling with no entry above 1. That becomes one in which each matched entry is 1.
Matched match_rows(const Levels& a, Scaling& scaling, const Watchers& watchers);

/// For each row of a square matrix, -1 or another that goes before it, to form a 2×2 pivot. Only the rows in `weak`
/// need one, and `links` has the entries that each of those could use, none of them on the diagonal.
Indices pair_rows(const Levels& links, const Indices& weak, const Watchers& watchers);

}  // namespace culvert::solver
