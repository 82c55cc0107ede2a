package culvert;

import culvert.flat.SolverApi;

/** How to factor a matrix. It is immutable: each method returns a changed copy. */
public final class SolverOptions {
    static final SolverOptions DEFAULTS = new SolverOptions();

    final NativeOptions values;

    /** The defaults. */
    public SolverOptions() {
        this(NativeOptions.NONE);
    }

    private SolverOptions(NativeOptions values) {
        this.values = values;
    }

    /** Sets the ordering of a sparse matrix, which is automatic by default. */
    public SolverOptions ordering(SparseOrdering ordering) {
        return new SolverOptions(values.with(SolverApi.CULVERT_OPTION_ORDERING, ordering.code));
    }

    /**
     * Sets the most steps of iterative refinement in each solve, by default 4. With 0 the factorization keeps no copy
     * of the matrix, and its solves are not checked.
     */
    public SolverOptions refinementSteps(int refinementSteps) {
        return new SolverOptions(values.with(SolverApi.CULVERT_OPTION_REFINEMENT_STEPS, refinementSteps));
    }
}
