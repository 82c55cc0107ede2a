using Culvert.Flat;

namespace Culvert;

/// <summary>An algorithm for random numbers. All but Philox need a cuda device, and cannot be recorded in a graph.</summary>
public enum GeneratorKind
{
    /// <summary>Philox4x32-10, with the same values on every device. A recorded fill gives new numbers at each replay.</summary>
    Philox = RandomApi.CULVERT_GENERATOR_PHILOX,

    /// <summary>cuRAND's default.</summary>
    Xorwow = RandomApi.CULVERT_GENERATOR_XORWOW,

    /// <summary>cuRAND's MRG32k3a.</summary>
    Mrg32k3a = RandomApi.CULVERT_GENERATOR_MRG32K3A,

    /// <summary>cuRAND's 32-bit Sobol sequence, one point after another. It is quasi-random, and its seed must be 0.</summary>
    Sobol = RandomApi.CULVERT_GENERATOR_SOBOL,
}
