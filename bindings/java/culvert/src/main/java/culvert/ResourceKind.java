package culvert;

import culvert.flat.RuntimeApi;

/** A kind of object that a context owns. */
public enum ResourceKind {
    /** Every kind. */
    ANY(RuntimeApi.CULVERT_KIND_ANY),
    /** Scopes. */
    CONTEXT(RuntimeApi.CULVERT_KIND_CONTEXT),
    /** Streams, apart from the context's own. */
    STREAM(RuntimeApi.CULVERT_KIND_STREAM),
    /** Arrays, apart from views. */
    ARRAY(RuntimeApi.CULVERT_KIND_ARRAY),
    /** Sparse matrices. */
    SPARSE(RuntimeApi.CULVERT_KIND_SPARSE),
    /** Factorizations. */
    FACTORIZATION(RuntimeApi.CULVERT_KIND_FACTORIZATION),
    /** Events. */
    EVENT(RuntimeApi.CULVERT_KIND_EVENT),
    /** Graphs. */
    GRAPH(RuntimeApi.CULVERT_KIND_GRAPH),
    /** Preconditioners. */
    PRECONDITIONER(RuntimeApi.CULVERT_KIND_PRECONDITIONER),
    /** Generators of random numbers. */
    RANDOM(RuntimeApi.CULVERT_KIND_RANDOM),
    /** Programs, which own their kernels. */
    PROGRAM(RuntimeApi.CULVERT_KIND_PROGRAM);

    final int code;

    ResourceKind(int code) {
        this.code = code;
    }
}
