// What a few solves tell of some factors, and of their matrix.
#pragma once

#include "solver/problem.hpp"

namespace culvert::solver {

enum class Verdict : uint8_t {
    sound,
    unstable,  // The factors are poor, and say nothing of the matrix.
    singular,
};

struct Examination {
    Verdict verdict;
    double reciprocal_condition;
};

struct Examined {
    Type type;
    Shape shape;
    culvert_method method;
    double one_norm;
    int64_t refinement_steps;
};

/// Judges the factors of a problem's scaled matrix. The condition is estimated in the 1-norm, by the method of Hager
/// and Higham, and the estimate is never too high.
Examination examine(Operation& op, Problem& problem, const Factors& factors, const Examined& matrix);

/// That estimate alone.
double estimate_reciprocal_condition(Operation& op, const Factors& factors, const Examined& matrix);

/// Whether one solve shows a scaled dense matrix, which is not wide, to be plainly regular, and its factors good enough
/// to refine with. If so it gives a bound below the reciprocal condition in the 2-norm.
std::optional<double> vouch_for(Operation& op, const View& a, const Factors& factors, culvert_method method);

/// The same for a square sparse matrix, from its probes. The norm in `matrix` is not needed.
std::optional<double> vouch_for(const ProbeSizes& probes, const Examined& matrix);

/// Whether probes show factors to be too poor to use. They see growth in a few rows, which the 1-norm waters down.
bool are_unstable(const ProbeSizes& probes, const Examined& matrix);

}  // namespace culvert::solver
