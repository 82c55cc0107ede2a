// The source of the kernel for one of the element-wise engine's programs.
#pragma once

#include "compute/evaluation.hpp"

namespace culvert::cuda {

/// How a kernel goes through an evaluation's loops. With the evaluation's own key, this decides its source.
struct Walk {
    /// In the order of the functions that formula_source.cpp names.
    enum class Kind : uint8_t { map, packs, turned, tiles, reduce };

    explicit Walk(const Evaluation& plan);

    Kind kind = Kind::map;
    uint8_t batch = 4;
    bool is_short;
    uint16_t repeated = 0;  // With packs: a bit for each input that has one element for a whole row.
};

std::string formula_source(const Evaluation& plan, const Walk& walk);

}  // namespace culvert::cuda
