using Culvert.Flat;

namespace Culvert;

/// <summary>The modes of a convolution. A list has a value for each spatial axis, or one for all. What is left unset has its default.</summary>
public sealed record ConvolutionOptions
{
    /// <summary>The step between windows, by default 1.</summary>
    public IReadOnlyList<long>? Stride { get; init; }

    /// <summary>The zeros on either side, by default none.</summary>
    public IReadOnlyList<long>? Padding { get; init; }

    /// <summary>The step between a filter's elements, by default 1.</summary>
    public IReadOnlyList<long>? Dilation { get; init; }

    /// <summary>The number of separate groups into which the channels fall, by default 1.</summary>
    public int? Groups { get; init; }

    /// <summary>The algorithm, which is automatic by default. One that does not fit the shape or the device is an error.</summary>
    public ConvolutionAlgorithm? Algorithm { get; init; }

    /// <summary>Whether to allow only algorithms that give the same bits on every run. It is off by default.</summary>
    public bool? Deterministic { get; init; }

    /// <summary>Whether a GPU may round float32 inputs to 10 bits of fraction, for speed. It is off by default.</summary>
    public bool? Tf32 { get; init; }

    internal NativeOptions ToNative() => new(
        (DnnApi.CULVERT_OPTION_STRIDE, Stride),
        (DnnApi.CULVERT_OPTION_PADDING, Padding),
        (DnnApi.CULVERT_OPTION_DILATION, Dilation),
        (DnnApi.CULVERT_OPTION_GROUPS, (long?)Groups),
        (DnnApi.CULVERT_OPTION_ALGORITHM, (long?)Algorithm),
        (DnnApi.CULVERT_OPTION_DETERMINISTIC, Deterministic),
        (BlasApi.CULVERT_OPTION_TF32, Tf32));
}

/// <summary>The modes of a pooling. A list has a value for each spatial axis, or one for all. What is left unset has its default.</summary>
public sealed record PoolingOptions
{
    /// <summary>The step between windows, by default the window.</summary>
    public IReadOnlyList<long>? Stride { get; init; }

    /// <summary>The padding on either side, which is less than the window, and by default 0.</summary>
    public IReadOnlyList<long>? Padding { get; init; }

    internal NativeOptions ToNative() => new((DnnApi.CULVERT_OPTION_STRIDE, Stride), (DnnApi.CULVERT_OPTION_PADDING, Padding));
}

/// <summary>The modes of a linear layer. What is left unset has its default.</summary>
public sealed record LinearOptions
{
    /// <summary>Whether a GPU may round float32 inputs to 10 bits of fraction, for speed. It is off by default.</summary>
    public bool? Tf32 { get; init; }

    internal NativeOptions ToNative() => new((BlasApi.CULVERT_OPTION_TF32, Tf32));
}

/// <summary>The modes of an activation, which refuses any that it lacks. What is left unset has its default.</summary>
public sealed record ActivationOptions
{
    /// <summary>The alpha of leaky ReLU, by default 0.01, or of ELU, by default 1.</summary>
    public double? Alpha { get; init; }

    internal NativeOptions ToNative() => new((DnnApi.CULVERT_OPTION_ALPHA, Alpha));
}

/// <summary>The constants of a local response normalisation. What is left unset has its default.</summary>
public sealed record LrnOptions
{
    /// <summary>The weight of the squares, by default 0.0001. It is divided by the size.</summary>
    public double? Alpha { get; init; }

    /// <summary>The exponent, by default 0.75.</summary>
    public double? Beta { get; init; }

    /// <summary>The constant that is added, above 0, by default 1.</summary>
    public double? K { get; init; }

    internal NativeOptions ToNative() => new(
        (DnnApi.CULVERT_OPTION_ALPHA, Alpha),
        (DnnApi.CULVERT_OPTION_BETA, Beta),
        (DnnApi.CULVERT_OPTION_K, K));
}

/// <summary>The modes of a batch normalisation, each of whose calls refuses any that it lacks. What is left unset has its default.</summary>
public sealed record BatchNormOptions
{
    /// <summary>What is added to the variance, by default 0.00001.</summary>
    public double? Epsilon { get; init; }

    /// <summary>A batch's share in the running statistics, by default 0.1. It is for training alone.</summary>
    public double? Momentum { get; init; }

    /// <summary>Whether the statistics were constants, as in inference, which by default they were not. It is for the backward pass alone.</summary>
    public bool? FixedStatistics { get; init; }

    internal NativeOptions ToNative() => new(
        (DnnApi.CULVERT_OPTION_EPSILON, Epsilon),
        (DnnApi.CULVERT_OPTION_MOMENTUM, Momentum),
        (DnnApi.CULVERT_OPTION_FIXED_STATISTICS, FixedStatistics));
}
