package culvert;

import culvert.flat.SolverApi;

/** A way to solve a square sparse system step by step. */
public enum IterativeMethod {
    /** Conjugate gradients, for a symmetric or Hermitian definite matrix. */
    CG(SolverApi.CULVERT_ITERATION_CG),
    /** BiCGSTAB, for any square matrix. A step takes two products. */
    BICGSTAB(SolverApi.CULVERT_ITERATION_BICGSTAB),
    /** Restarted GMRES, for any square matrix. The residual that it minimises never grows. */
    GMRES(SolverApi.CULVERT_ITERATION_GMRES);

    final int code;

    IterativeMethod(int code) {
        this.code = code;
    }
}
