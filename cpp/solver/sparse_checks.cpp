#include "solver/sparse_checks.hpp"

#include "compute/elementwise.hpp"
#include "compute/job.hpp"
#include "solver/symmetry.hpp"
#include "sparse/jobs.hpp"

namespace culvert::solver {

double largest_value(Operation& op, const sparse::Csr& a) {
    const sparse::Survey survey =
        dispatch(a.type(), [&]<class T>() { return total_of(op, a.rows(), sparse::SurveyRows<T>{a.as_rows<T>()}); });
    if (survey.bad.found())
        fail_at(survey.bad.index, CULVERT_INVALID_ARGUMENT, "a has NaN or infinity in row ", survey.bad.index);
    return survey.largest;
}

void require_hermitian(Operation& op, const sparse::Csr& a, culvert_status status, const char* remedy) {
    const First first = dispatch(a.type(), [&]<class T>() {
        return total_of(op, a.rows(), sparse::FindAsymmetry<T>{a.as_rows<T>(), symmetry_tolerance(a.type())});
    });
    if (!first.found()) return;
    const Position at{first.index >> 32, first.index & INT32_MAX};
    fail_at(at.row, status, describe_asymmetry(a.type(), at), "; ", remedy);
}

void require_same_pattern(Operation& op, const sparse::Csr& kept, const sparse::Csr& a, const char* owner) {
    const auto same = [&](const View& x, const View& y) {
        return x == y ||
               (x.shape == y.shape && reduce_to_host(op, Reducer::maximum, abs(Expression(x) - y), Type::float64) == 0);
    };
    require(kept.shape == a.shape, "a is ", a.shape, " but the ", owner, " is of a ", kept.shape, " matrix");
    require(same(kept.offsets, a.offsets) && same(kept.indices, a.indices),
            "a has another pattern than the matrix that the ", owner, " was made from; make a new one");
}

}  // namespace culvert::solver
