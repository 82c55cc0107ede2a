package culvert;

import culvert.flat.DnnApi;

/** A function that is applied to each element. */
public enum ActivationKind {
    /** x above 0, and otherwise 0. */
    RELU(DnnApi.CULVERT_ACTIVATION_RELU),
    /** x above 0, and otherwise alpha x. Alpha is 0.01 by default. */
    LEAKY_RELU(DnnApi.CULVERT_ACTIVATION_LEAKY_RELU),
    /** 1 / (1 + exp(-x)). */
    SIGMOID(DnnApi.CULVERT_ACTIVATION_SIGMOID),
    /** The hyperbolic tangent. */
    TANH(DnnApi.CULVERT_ACTIVATION_TANH),
    /** x above 0, and otherwise alpha (exp(x) - 1). Alpha is 1 by default. */
    ELU(DnnApi.CULVERT_ACTIVATION_ELU);

    final int code;

    ActivationKind(int code) {
        this.code = code;
    }
}
