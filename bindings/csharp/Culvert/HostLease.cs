using Culvert.Flat;

namespace Culvert;

/// <summary>
/// Mapped or managed memory, lent to the host. It stays valid after its array is disposed, until this is. There is no
/// finalizer, because a span does not keep its lease reachable: a forgotten lease leaks, and never dangles.
/// </summary>
/// <typeparam name="T">The array's element type.</typeparam>
public sealed unsafe class HostLease<T> : IDisposable where T : unmanaged
{
    private readonly nint handle;

    internal HostLease(nint handle)
    {
        this.handle = handle;
        if (Locate(out _) > int.MaxValue)
        {
            Dispose();
            throw new ArgumentException("a span holds fewer than 2³¹ elements; lease a window or a slice of the array");
        }
    }

    /// <summary>The elements in place, with any gaps. Do not use it after disposing the lease.</summary>
    public Span<T> Span
    {
        get
        {
            int length = (int)Locate(out nint address);
            return new((void*)address, length);
        }
    }

    /// <summary>Ends the lease. It may be repeated, and never throws.</summary>
    public void Dispose() => RuntimeApi.Discard(handle);

    private nuint Locate(out nint address)
    {
        Calls.Check(RuntimeApi.LeaseMemory(handle, out address, out nuint bytes));
        return bytes / (nuint)sizeof(T);
    }
}
