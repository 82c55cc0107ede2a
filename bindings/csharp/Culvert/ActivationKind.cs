using Culvert.Flat;

namespace Culvert;

/// <summary>A function that is applied to each element.</summary>
public enum ActivationKind
{
    /// <summary>x above 0, and otherwise 0.</summary>
    Relu = DnnApi.CULVERT_ACTIVATION_RELU,

    /// <summary>x above 0, and otherwise alpha x. Alpha is 0.01 by default.</summary>
    LeakyRelu = DnnApi.CULVERT_ACTIVATION_LEAKY_RELU,

    /// <summary>1 / (1 + exp(-x)).</summary>
    Sigmoid = DnnApi.CULVERT_ACTIVATION_SIGMOID,

    /// <summary>The hyperbolic tangent.</summary>
    Tanh = DnnApi.CULVERT_ACTIVATION_TANH,

    /// <summary>x above 0, and otherwise alpha (exp(x) - 1). Alpha is 1 by default.</summary>
    Elu = DnnApi.CULVERT_ACTIVATION_ELU,
}
