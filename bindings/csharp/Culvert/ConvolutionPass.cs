using Culvert.Flat;

namespace Culvert;

/// <summary>One of the three computations of a convolution, each of which has an algorithm of its own.</summary>
public enum ConvolutionPass
{
    /// <summary>The output.</summary>
    Forward = DnnApi.CULVERT_PASS_FORWARD,

    /// <summary>The gradient by the input.</summary>
    BackwardInput = DnnApi.CULVERT_PASS_BACKWARD_INPUT,

    /// <summary>The gradient by the weights.</summary>
    BackwardWeights = DnnApi.CULVERT_PASS_BACKWARD_WEIGHTS,
}
