package culvert;

import culvert.flat.RuntimeApi;

/** One of Culvert's libraries. */
public enum CulvertLibrary {
    /** Devices, contexts, streams and arrays. */
    RUNTIME(RuntimeApi.CULVERT_LIBRARY_RUNTIME),
    /** Vector and matrix arithmetic. */
    BLAS(RuntimeApi.CULVERT_LIBRARY_BLAS),
    /** Factorizations and solves. */
    SOLVER(RuntimeApi.CULVERT_LIBRARY_SOLVER),
    /** Sparse matrices. */
    SPARSE(RuntimeApi.CULVERT_LIBRARY_SPARSE),
    /** Random numbers. */
    RANDOM(RuntimeApi.CULVERT_LIBRARY_RANDOM),
    /** Neural-network layers. */
    DNN(RuntimeApi.CULVERT_LIBRARY_DNN),
    /** Users' kernels. */
    KERNEL(RuntimeApi.CULVERT_LIBRARY_KERNEL),
    /** Files. */
    IO(RuntimeApi.CULVERT_LIBRARY_IO),
    /** One from a newer native library. */
    UNKNOWN(-1);

    final int code;

    CulvertLibrary(int code) {
        this.code = code;
    }

    static CulvertLibrary of(long code) {
        return Calls.find(values(), value -> value.code == code, UNKNOWN);
    }
}
