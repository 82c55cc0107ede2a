using Culvert.Flat;

namespace Culvert;

/// <summary>An argument has the wrong value, size, type or device. The call has changed nothing.</summary>
public sealed class InvalidArgumentException : CulvertException
{
    internal InvalidArgumentException() { }
}

/// <summary>An object has been disposed, by itself or with its owner. The call has changed nothing.</summary>
public sealed class ClosedObjectException : CulvertException
{
    internal ClosedObjectException() { }
}

/// <summary>A watch has stopped the work. Every object is still usable.</summary>
public sealed class WorkCancelledException : CulvertException
{
    internal WorkCancelledException() { }
}

/// <summary>Memory ran out, or a matrix would pass the context's memory budget.</summary>
public sealed class DeviceOutOfMemoryException : CulvertException
{
    internal DeviceOutOfMemoryException() { }
}

/// <summary>A device, driver or library is missing.</summary>
public sealed class UnavailableException : CulvertException
{
    internal UnavailableException() { }
}

/// <summary>The matrix is singular to working precision. The position is the pivot, where that is known.</summary>
public sealed class SingularException : CulvertException
{
    internal SingularException() { }
}

/// <summary>Cholesky was asked of a matrix that is unsymmetric or indefinite.</summary>
public sealed class NotPositiveDefiniteException : CulvertException
{
    internal NotPositiveDefiniteException() { }
}

/// <summary>An iteration gave up short of its tolerance, or was stopped under way. The status says which.</summary>
public sealed class NotConvergedException : CulvertException
{
    internal NotConvergedException() { }

    /// <summary>The steps that were taken.</summary>
    public long Steps => Position;

    /// <summary>The true relative residual of the last iterate.</summary>
    public double Residual { get; } = RuntimeApi.ErrorResidual();

    /// <summary>
    /// The last iterate, if an iterative method of <see cref="Solver"/> left one, open until it or its context is
    /// disposed. Cast it to the <see cref="DeviceArray{T}"/> of its type.
    /// </summary>
    public DeviceArray? LastIterate { get; internal set; }
}

/// <summary>A file cannot be read or written. The position is the line, where there is one.</summary>
public sealed class BadFileException : CulvertException
{
    internal BadFileException() { }
}

/// <summary>A kernel did not compile. The message has the compiler's log.</summary>
public sealed class BuildFailedException : CulvertException
{
    internal BuildFailedException() { }

    /// <summary>What the compiler said, in the source's own line numbers.</summary>
    public string Log => Message[(Message.IndexOf('\n', StringComparison.Ordinal) + 1)..];
}

/// <summary>A fault has made the device unusable for the rest of the process.</summary>
public sealed class DeviceLostException : CulvertException
{
    internal DeviceLostException() { }
}
