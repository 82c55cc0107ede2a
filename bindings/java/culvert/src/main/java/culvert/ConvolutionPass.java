package culvert;

import culvert.flat.DnnApi;

/** One of the three computations of a convolution, each of which has an algorithm of its own. */
public enum ConvolutionPass {
    /** The output. */
    FORWARD(DnnApi.CULVERT_PASS_FORWARD),
    /** The gradient by the input. */
    BACKWARD_INPUT(DnnApi.CULVERT_PASS_BACKWARD_INPUT),
    /** The gradient by the weights. */
    BACKWARD_WEIGHTS(DnnApi.CULVERT_PASS_BACKWARD_WEIGHTS);

    final int code;

    ConvolutionPass(int code) {
        this.code = code;
    }
}
