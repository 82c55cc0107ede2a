package culvert;

import culvert.flat.SolverApi;

/** How to solve by iteration. It is immutable: each method returns a changed copy. */
public final class IterationOptions {
    static final IterationOptions DEFAULTS = new IterationOptions();

    final NativeOptions values;

    // Either may be null.
    final Preconditioner preconditioner;
    final ProgressCallback progress;

    /** The defaults. */
    public IterationOptions() {
        this(NativeOptions.NONE, null, null);
    }

    private IterationOptions(NativeOptions values, Preconditioner preconditioner, ProgressCallback progress) {
        this.values = values;
        this.preconditioner = preconditioner;
        this.progress = progress;
    }

    /** Sets the most that ‖b − a x‖ / ‖b‖ may be: by default 1e-8, or 1e-4 in single precision. */
    public IterationOptions tolerance(double tolerance) {
        return changed(values.withReal(SolverApi.CULVERT_OPTION_TOLERANCE, tolerance));
    }

    /** Sets the most steps: by default ten times the number of rows, and at least 1000. */
    public IterationOptions stepLimit(long stepLimit) {
        return changed(values.with(SolverApi.CULVERT_OPTION_STEP_LIMIT, stepLimit));
    }

    /** Sets whether to start from what the given {@code x} holds. By default the start is zero. */
    public IterationOptions warmStart(boolean warmStart) {
        return changed(values.with(SolverApi.CULVERT_OPTION_WARM_START, warmStart));
    }

    /** For GMRES: sets the steps between restarts, from 1 to 1000, by default 30. Each holds one more vector. */
    public IterationOptions restart(int restart) {
        return changed(values.with(SolverApi.CULVERT_OPTION_RESTART, restart));
    }

    /** Sets the preconditioner, or with null none, as by default. */
    public IterationOptions preconditioner(Preconditioner preconditioner) {
        return new IterationOptions(values, preconditioner, progress);
    }

    /** Sets a callback that follows the solve and can cancel it, or with null none, as by default. */
    public IterationOptions progress(ProgressCallback progress) {
        return new IterationOptions(values, preconditioner, progress);
    }

    /** Sets the steps between calls of the progress callback, by default 1. Each call makes a GPU wait. */
    public IterationOptions progressSteps(long progressSteps) {
        return changed(values.with(SolverApi.CULVERT_OPTION_PROGRESS_STEPS, progressSteps));
    }

    private IterationOptions changed(NativeOptions changed) {
        return new IterationOptions(changed, preconditioner, progress);
    }
}
