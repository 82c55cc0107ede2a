using System.Runtime.CompilerServices;

namespace Culvert.Cuda;

/// <summary>One of NVIDIA's libraries: its routines, and what becomes of their statuses.</summary>
internal sealed class Library<TStatus>(string vendor, int functions, TStatus badValue, TStatus badHandle, Func<bool> throws)
    where TStatus : struct, Enum
{
    // The driver's and the runtime's answer to a query, which is no failure.
    private const int NotReady = 600;

    private readonly nint[] addresses = new nint[functions];

    internal nint Address(int index, string symbol) => addresses[index] != 0 ? addresses[index] : addresses[index] = Vendor.Symbol(vendor, symbol);

    internal TStatus Check(string function, TStatus status) =>
        Unsafe.BitCast<TStatus, int>(status) is 0 or NotReady || !throws() ? status : throw new CudaException($"{function} failed with {status}", function, status);

    /// <summary>For a call that never reached the library.</summary>
    internal TStatus Report(CudaException refusal) => throws() ? throw refusal : (TStatus)refusal.Status!;

    internal CudaException Stale(string function, string name) => new($"{function}: {name} has been destroyed", function, badHandle);

    internal CudaException Short(string function, string name, long length, long needed) =>
        Refusal(function, $"{name} has {length} elements, but the call needs {needed}");

    internal CudaException Past(string function, string name, long bytes, long needed) =>
        Refusal(function, $"{name} has {bytes} bytes, but the call needs {(needed == long.MaxValue ? "an impossible number" : needed)}");

    internal CudaException Length(string function, string name, long length) => Refusal(function, $"{name} cannot have a length of {length}");

    internal CudaException Nul(string function, string name) => Refusal(function, $"{name} has a NUL, where C would end it");

    internal CudaException Managed(string function, string name) =>
        Refusal(function, $"{name} is an array or a span, which cannot serve here; pass the address of memory that CUDA allocated");

    internal CudaException Captured(string function, string name) =>
        Refusal(function, $"{name} is being captured, and a graph cannot keep an array or a span; use page-locked memory");

    private CudaException Refusal(string function, string reason) => new($"{function}: {reason}", function, badValue);
}
