namespace Culvert;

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

/// <summary>A file cannot be read or written. The position is the line, where there is one.</summary>
public sealed class BadFileException : CulvertException
{
    internal BadFileException() { }
}

/// <summary>A kernel did not compile. The message has the compiler's log.</summary>
public sealed class BuildFailedException : CulvertException
{
    internal BuildFailedException() { }
}

/// <summary>A fault has made the device unusable for the rest of the process.</summary>
public sealed class DeviceLostException : CulvertException
{
    internal DeviceLostException() { }
}
