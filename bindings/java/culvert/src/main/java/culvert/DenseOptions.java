package culvert;

import culvert.flat.SolverApi;

/**
 * The modes of a routine of dense algebra, which refuses any that it lacks. It is immutable: each method returns a
 * changed copy.
 */
public final class DenseOptions {
    static final DenseOptions DEFAULTS = new DenseOptions();

    final NativeOptions values;

    /** The defaults. */
    public DenseOptions() {
        this(NativeOptions.NONE);
    }

    private DenseOptions(NativeOptions values) {
        this.values = values;
    }

    /** For QR and the SVD: makes the orthogonal factors square. By default they are thin. */
    public DenseOptions full(boolean full) {
        return new DenseOptions(values.with(SolverApi.CULVERT_OPTION_FULL, full));
    }

    /** For Cholesky's factor and eigh: reads only one triangle. By default both are read, and must agree. */
    public DenseOptions triangle(Triangle triangle) {
        return new DenseOptions(values.with(SolverApi.CULVERT_OPTION_TRIANGLE, triangle.code));
    }

    /**
     * For least squares: singular values up to this share of the largest count as zero. By default the columns are
     * first scaled to like sizes, and the share is a few epsilons.
     */
    public DenseOptions rankTolerance(double rankTolerance) {
        return new DenseOptions(values.withReal(SolverApi.CULVERT_OPTION_RANK_TOLERANCE, rankTolerance));
    }
}
