// A few eigenvalues or singular values of a large matrix. Both work in double precision, and return their steps.
#pragma once

#include <culvert/spectrum.h>

#include "solver/preconditioners/preconditioner.hpp"

namespace culvert::solver::spectrum {

struct Request {
    Operator a;
    std::optional<Operator> mass;
    int64_t count;
    culvert_spectrum which;
    GivenInverse preconditioner;
};

int64_t eigsh(Stream& stream, const Request& request, const Options& options, Result values, Result vectors,
              Result residuals);

int64_t svds(Stream& stream, const Operator& a, int64_t count, const Options& options, Result u, Result s, Result vh,
             Result residuals);

}  // namespace culvert::solver::spectrum
