package culvert;

import culvert.flat.Scalar;

/** An argument that no Java type stands for. */
public final class KernelArgument {
    final Scalar scalar;

    private KernelArgument(Scalar scalar) {
        this.scalar = scalar;
    }

    /** An unsigned 64-bit integer, given by its bits. */
    public static KernelArgument unsigned(long bits) {
        return new KernelArgument(Scalar.ofUnsigned(bits));
    }

    /** So many bytes of local memory, for a {@code __local} parameter. */
    public static KernelArgument local(long bytes) {
        return new KernelArgument(Scalar.ofLocal(bytes));
    }
}
