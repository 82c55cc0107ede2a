package culvert;

import culvert.flat.SolverApi;

/** An approximation of a sparse matrix that speeds iterative solvers. It serves any matrix of its size and type. */
public final class Preconditioner extends DeviceResource {
    Preconditioner(long handle, DeviceContext owner) {
        super(handle, owner);
    }

    /** Its device. */
    public Device device() {
        return Device.from(out -> SolverApi.preconditionerDevice(handle, out));
    }

    /** The matrix's element type. */
    public ElementType type() {
        return ElementType.of(property(SolverApi.CULVERT_PRECONDITIONER_TYPE));
    }

    /** The matrix's rows. */
    public long rows() {
        return property(SolverApi.CULVERT_PRECONDITIONER_ROWS);
    }

    /** How it approximates the matrix. */
    public PreconditionerKind kind() {
        return PreconditionerKind.of(property(SolverApi.CULVERT_PRECONDITIONER_KIND));
    }

    private long property(int key) {
        return Calls.integer(out -> SolverApi.preconditionerInteger(handle, key, out));
    }
}
