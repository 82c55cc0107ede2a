namespace Culvert.Cuda;

/// <summary>A status other than success where exceptions are enabled, or a library that is missing.</summary>
public sealed class CudaException : Exception
{
    internal CudaException(string message, string function, Enum? status, Exception? cause = null) : base(message, cause)
    {
        Function = function;
        Status = status;
    }

    /// <summary>The C function that failed.</summary>
    public string Function { get; }

    /// <summary>The status, of its library's own type. It is null if the library or the function is missing.</summary>
    public Enum? Status { get; }
}
