using Culvert.Flat;

namespace Culvert;

/// <summary>The kind of a failure.</summary>
public enum ErrorStatus
{
    /// <summary>No failure.</summary>
    Ok = 0,

    /// <summary>An argument has the wrong value, size, type or device.</summary>
    InvalidArgument = RuntimeApi.CULVERT_INVALID_ARGUMENT,

    /// <summary>An object is closed.</summary>
    InvalidHandle = RuntimeApi.CULVERT_INVALID_HANDLE,

    /// <summary>The device or the host has no memory left.</summary>
    OutOfMemory = RuntimeApi.CULVERT_OUT_OF_MEMORY,

    /// <summary>A matrix or its predicted factors would pass the context's memory budget.</summary>
    OverBudget = RuntimeApi.CULVERT_OVER_BUDGET,

    /// <summary>A device, driver or library is missing.</summary>
    Unavailable = RuntimeApi.CULVERT_UNAVAILABLE,

    /// <summary>The back end lacks the operation, or the input is past a stated limit.</summary>
    Unsupported = RuntimeApi.CULVERT_UNSUPPORTED,

    /// <summary>The matrix is singular to working precision.</summary>
    Singular = RuntimeApi.CULVERT_SINGULAR,

    /// <summary>Cholesky was asked of a matrix that is unsymmetric or indefinite.</summary>
    NotPositiveDefinite = RuntimeApi.CULVERT_NOT_POSITIVE_DEFINITE,

    /// <summary>A file is malformed, damaged or cut off.</summary>
    BadFile = RuntimeApi.CULVERT_BAD_FILE,

    /// <summary>The system could not open, read or write a file.</summary>
    IOError = RuntimeApi.CULVERT_IO_ERROR,

    /// <summary>A kernel did not compile.</summary>
    BuildFailed = RuntimeApi.CULVERT_BUILD_FAILED,

    /// <summary>A fault has made the device unusable for the rest of the process.</summary>
    DeviceLost = RuntimeApi.CULVERT_DEVICE_LOST,

    /// <summary>A vendor library failed.</summary>
    VendorError = RuntimeApi.CULVERT_VENDOR_ERROR,

    /// <summary>A fault in Culvert itself.</summary>
    InternalError = RuntimeApi.CULVERT_INTERNAL_ERROR,

    /// <summary>An iteration did not reach its tolerance.</summary>
    NotConverged = RuntimeApi.CULVERT_NOT_CONVERGED,

    /// <summary>A progress callback stopped the work.</summary>
    Cancelled = RuntimeApi.CULVERT_CANCELLED,
}
