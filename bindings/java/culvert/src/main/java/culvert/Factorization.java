package culvert;

import culvert.flat.Scalar;
import culvert.flat.SolverApi;

/** A factored matrix, to solve with again and again. It does not need the matrix to stay open or unchanged. */
public final class Factorization extends DeviceResource {
    Factorization(long handle, DeviceContext owner) {
        super(handle, owner);
    }

    /** The device whose arrays it solves with. */
    public Device device() {
        return Device.from(out -> SolverApi.factorizationDevice(handle, out));
    }

    /** The device that did the arithmetic. QR with pivoting always runs on the CPU. */
    public Device ranOn() {
        return Device.from(out -> SolverApi.factorizationRanOn(handle, out));
    }

    /** The matrix's element type. */
    public ElementType type() {
        return ElementType.of(property(SolverApi.CULVERT_FACTORIZATION_TYPE));
    }

    /** The matrix's rows. */
    public long rows() {
        return property(SolverApi.CULVERT_FACTORIZATION_ROWS);
    }

    /** The matrix's columns. */
    public long columns() {
        return property(SolverApi.CULVERT_FACTORIZATION_COLUMNS);
    }

    /** The numbers stored in the factors. */
    public long entries() {
        return property(SolverApi.CULVERT_FACTORIZATION_ENTRIES);
    }

    /** How often a sparse pattern has been ordered and analysed for it. Refactoring seldom adds one. */
    public long analyses() {
        return property(SolverApi.CULVERT_FACTORIZATION_ANALYSES);
    }

    /** The method that was used, never the automatic one. */
    public SolverMethod method() {
        return SolverMethod.of(property(SolverApi.CULVERT_FACTORIZATION_METHOD));
    }

    /** Why that method was used. */
    public String reason() {
        return Calls.text(out -> SolverApi.factorizationReason(handle, out));
    }

    /** The ordering that was used, never the automatic one. */
    public SparseOrdering ordering() {
        return SparseOrdering.of(property(SolverApi.CULVERT_FACTORIZATION_ORDERING));
    }

    /** The estimated reciprocal condition, in the 1-norm, of the scaled matrix. */
    public double reciprocalCondition() {
        return Calls.real(out -> SolverApi.factorizationReciprocalCondition(handle, out));
    }

    /** The determinant of a square matrix, as a sign and a logarithm. It waits. */
    public LogDeterminant logDeterminant() {
        Scalar[] sign = new Scalar[1];
        double logarithm = Calls.real(out -> SolverApi.factorizationLogDeterminant(handle, sign, out));
        return new LogDeterminant(ComplexNumber.of(sign[0]), logarithm);
    }

    /** The signs of the eigenvalues of a real symmetric or a Hermitian matrix, whose method was Cholesky or LDL. */
    public Inertia inertia() {
        long[] positive = new long[1];
        long negative = Calls.integer(out -> SolverApi.factorizationInertia(handle, positive, out));
        return new Inertia(positive[0], negative);
    }

    private long property(int key) {
        return Calls.integer(out -> SolverApi.factorizationInteger(handle, key, out));
    }
}
