#pragma once

#include "solver/preconditioners/forms.hpp"

namespace culvert::solver {

// Both wait.
Made jacobi(Operation& op, const sparse::Csr& a);
Made block_jacobi(Operation& op, const sparse::Csr& a, int64_t block);

[[noreturn]] inline void fail_in_row(const char* name, culvert_status status, int64_t row, const char* cause) {
    fail_at(row, status, name, " breaks down in row ", row, ": ", cause,
            "; use another preconditioner, or a direct solver");
}

}  // namespace culvert::solver
