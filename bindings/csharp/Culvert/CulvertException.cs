using Culvert.Flat;

namespace Culvert;

/// <summary>A failure in Culvert, with its error record. Subclasses mark those that callers often handle apart.</summary>
public class CulvertException : Exception
{
    internal CulvertException() : base(RuntimeApi.ErrorMessage()) { }

    /// <summary>The kind of failure.</summary>
    public ErrorStatus Status { get; } = (ErrorStatus)RuntimeApi.ErrorStatus();

    /// <summary>The library that failed.</summary>
    public CulvertLibrary Library { get; } = (CulvertLibrary)RuntimeApi.ErrorLibrary();

    /// <summary>The C function that failed.</summary>
    public string Function { get; } = RuntimeApi.ErrorFunction();

    /// <summary>The vendor library's own code, or 0.</summary>
    public int VendorCode { get; } = RuntimeApi.ErrorVendorCode();

    /// <summary>The vendor library's name for that code, or an empty string.</summary>
    public string VendorName { get; } = RuntimeApi.ErrorVendorName();

    /// <summary>A file's line from 1, a pivot or an index from 0, an iterative solver's steps, or -1 for nowhere.</summary>
    public long Position { get; } = RuntimeApi.ErrorPosition();

    /// <summary>The exception for this thread's last failure. It suits the flat layer when exceptions are switched off.</summary>
    public static CulvertException LastError() => (ErrorStatus)RuntimeApi.ErrorStatus() switch
    {
        ErrorStatus.InvalidArgument => new InvalidArgumentException(),
        ErrorStatus.InvalidHandle => new ClosedObjectException(),
        ErrorStatus.Cancelled when double.IsNaN(RuntimeApi.ErrorResidual()) => new WorkCancelledException(),
        ErrorStatus.OutOfMemory or ErrorStatus.OverBudget => new DeviceOutOfMemoryException(),
        ErrorStatus.Unavailable => new UnavailableException(),
        ErrorStatus.Singular => new SingularException(),
        ErrorStatus.NotPositiveDefinite => new NotPositiveDefiniteException(),
        ErrorStatus.BadFile or ErrorStatus.IOError => new BadFileException(),
        ErrorStatus.BuildFailed => new BuildFailedException(),
        ErrorStatus.DeviceLost => new DeviceLostException(),
        ErrorStatus.NotConverged or ErrorStatus.Cancelled => new NotConvergedException(),
        _ => new CulvertException(),
    };

    /// <summary>The same, but where an item of a lambda has failed, the exception that C# gives for that.</summary>
    public static Exception LastFailure() => LambdaFailures.Of(LastError());
}
