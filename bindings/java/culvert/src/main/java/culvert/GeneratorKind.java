package culvert;

import culvert.flat.RandomApi;

/** An algorithm for random numbers. All but Philox need a cuda device, and cannot be recorded in a graph. */
public enum GeneratorKind {
    /** Philox4x32-10, with the same values on every device. A recorded fill gives new numbers at each replay. */
    PHILOX(RandomApi.CULVERT_GENERATOR_PHILOX),
    /** cuRAND's default. */
    XORWOW(RandomApi.CULVERT_GENERATOR_XORWOW),
    /** cuRAND's MRG32k3a. */
    MRG32K3A(RandomApi.CULVERT_GENERATOR_MRG32K3A),
    /** cuRAND's 32-bit Sobol sequence, one point after another. It is quasi-random, and its seed must be 0. */
    SOBOL(RandomApi.CULVERT_GENERATOR_SOBOL),
    /** One from a newer native library. */
    UNKNOWN(-1);

    final int code;

    GeneratorKind(int code) {
        this.code = code;
    }

    static GeneratorKind of(long code) {
        return Calls.find(values(), value -> value.code == code, UNKNOWN);
    }
}
