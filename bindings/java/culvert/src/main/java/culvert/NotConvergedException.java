package culvert;

import culvert.flat.RuntimeApi;

/** An iteration gave up short of its tolerance, or was stopped under way. The status says which. */
public final class NotConvergedException extends CulvertException {
    private static final long serialVersionUID = 1;

    private final double residual = RuntimeApi.errorResidual();
    private transient DeviceArray lastIterate;

    NotConvergedException() {}

    /** The steps that were taken. */
    public long steps() {
        return position();
    }

    /** The true relative residual of the last iterate. */
    public double residual() {
        return residual;
    }

    /** The last iterate, open until it or its context is closed. It is null unless {@link Solver#iterate} left one. */
    public DeviceArray lastIterate() {
        return lastIterate;
    }

    /** One that a solve inside a progress callback threw keeps its own iterate. */
    NotConvergedException leaving(DeviceArray x) {
        if (lastIterate == null) {
            lastIterate = x;
        }
        return this;
    }
}
