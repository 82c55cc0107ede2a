#pragma once

#include "core/options.hpp"
#include "solver/problem.hpp"

namespace culvert::solver {

/// The factorization that users hold. With R and C diagonal, it keeps the factors of R A C. Nothing in it changes
/// once it is made.
struct Factorization final : Object {
    static constexpr culvert_kind object_kind = CULVERT_KIND_FACTORIZATION;

    Factorization(Device& device, Type type, const Shape& shape)
        : Object(object_kind), device(device), type(type), shape(shape) {}

    [[nodiscard]] std::string describe() const override { return text("factorization ", shape, " ", type); }
    [[nodiscard]] int64_t integer(culvert_factorization_key key) const;
    [[nodiscard]] Device& ran_on() const;

    Device& device;
    Type type;
    Shape shape;
    culvert_method method = CULVERT_METHOD_AUTO;
    std::string reason;
    double reciprocal_condition = 1;
    int64_t refinement_steps = 0;

    // An empty matrix has none of these.
    std::unique_ptr<Factors> factors;
    Block row_factors;
    Block column_factors;
    std::optional<ScaledMatrix> matrix;  // Kept only for refinement.
    double infinity_norm = 0;
};

std::shared_ptr<Factorization> factor(Stream& stream, const Block& a, culvert_method method, const Options& options);
std::shared_ptr<Factorization> factor(Stream& stream, const sparse::Csr& a, culvert_method method,
                                      const Options& options);

Block solve(Stream& stream, const Factorization& factorization, const Block& b);
void solve(Stream& stream, const Factorization& factorization, const Block& b, const Block& x);

}  // namespace culvert::solver
