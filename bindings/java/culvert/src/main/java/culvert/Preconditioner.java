package culvert;

import culvert.flat.SolverApi;
import java.util.List;
import java.util.stream.IntStream;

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

    /** Its levels, from the matrix itself to the coarsest. Only AMG has more than one. */
    public List<PreconditionerLevel> levels() {
        return IntStream.range(0, (int) property(SolverApi.CULVERT_PRECONDITIONER_LEVELS))
                .mapToObj(this::level)
                .toList();
    }

    /** The entries of all levels over those of the first, which is about what a cycle costs. */
    public double complexity() {
        return Calls.real(out -> SolverApi.preconditionerComplexity(handle, out));
    }

    private PreconditionerLevel level(int number) {
        long[] rows = new long[1];
        long entries = Calls.integer(out -> SolverApi.preconditionerLevel(handle, number, rows, out));
        return new PreconditionerLevel(rows[0], entries);
    }

    private long property(int key) {
        return Calls.integer(out -> SolverApi.preconditionerInteger(handle, key, out));
    }
}
