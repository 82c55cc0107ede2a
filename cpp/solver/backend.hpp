#pragma once

#include "runtime/operation.hpp"
#include "solver/front_job.hpp"

namespace culvert::solver {

/// How a device likes its fronts. A small front is one task of the front kernels, beside all the others of its level.
/// A large one goes to the dense routines.
struct FrontTuning {
    double most_small_factor_work;  // In multiplications.
    double most_small_solve_work;
    double multiplications_per_second;
    double seconds_per_dependent_column;  // Over a factorization and the solves that check it.
};

/// One step of the front kernels, over a run of tasks or fronts.
struct FrontLaunch {
    Type type;
    FrontStep step;
    int32_t first;
    int32_t count;
    int32_t widest;   // The most rows or columns in one of the fronts.
    double elements;  // About how many they touch in all.
};

/// What a back end fills: LAPACK on column-major views that are not empty, and the front kernels.
class Routines : public Extension {
public:
    static constexpr culvert_library library = CULVERT_LIBRARY_SOLVER;

    // `failure` is one int32, set to 0 or to the number, from 1, of the pivot that failed.
    virtual void potrf(const View& a, const View& failure) = 0;

    /// `pivots` names, from 1, the row that each was exchanged with in its turn.
    [[nodiscard]] virtual Type pivot_type() const = 0;
    virtual void getrf(const View& a, const View& pivots, const View& failure) = 0;
    virtual void getrs(const View& a, const View& pivots, bool adjoint, const View& b) = 0;

    /// The two routines below serve a narrow matrix of up to twice this many rows. Reflections splits a taller one.
    [[nodiscard]] virtual int64_t qr_block_rows() const = 0;
    virtual void geqrf(const View& a, const View& tau) = 0;

    /// c = Q c or Qᴴ c, with a reflector in each column of `a`. LAPACK may change `a` meanwhile, and restores it.
    virtual void unmqr(const View& a, const View& tau, bool adjoint, const View& c) = 0;

    /// Replaces the reflectors of a matrix that is not wide by the leading columns of Q.
    virtual void ungqr(const View& a, const View& tau) = 0;

    /// The SVD of a square matrix, which is destroyed. `vectors` is null, or has room for u and then vh along its last
    /// axis. `failure` is as above, and counts what did not converge.
    virtual void gesvd(const View& a, const View& s, const View* vectors, const View& failure) = 0;

    /// The same with vectors, by a quicker method that leaves the matrix alone. It waits, and returns false if there is
    /// none, or if it was not accurate.
    virtual bool try_quick_svd(Operation& /*op*/, const View& /*a*/, const View& /*s*/, const View& /*vectors*/) {
        return false;
    }

    /// The eigenvalues of a Hermitian matrix, which is destroyed or replaced by its eigenvectors.
    virtual void heevd(const View& a, const View& values, bool vectors, const View& failure) = 0;

    /// The complex eigenvalues of any square matrix, which is destroyed. `vectors` is null, or has the matrix's type,
    /// and for a real one gets a conjugate pair as its real part and then its imaginary part.
    virtual void geev(const View& a, const View& values, const View* vectors, const View& failure) = 0;

    [[nodiscard]] virtual FrontTuning front_tuning() const = 0;
    virtual void run_fronts(const FrontLaunch& launch, const FrontJob& job) = 0;
};

}  // namespace culvert::solver
