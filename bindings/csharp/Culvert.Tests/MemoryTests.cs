using Culvert.Flat;

namespace Culvert.Tests;

internal sealed class MemoryTests : OnDevice
{
    public unsafe void EveryFormOfHostDataIsTaken()
    {
        DeviceArray<int> a = Gpu.Upload(new[,] { { 1, 2, 3 }, { 4, 5, 6 } });
        int[,] columns = new int[3, 2];
        Gpu.Download(a.Transpose(), columns);
        Same([1, 4, 2, 5, 3, 6], columns.Cast<int>());
        Same([1, 2, 1], Gpu.Upload(new Half[1, 2, 1]).Shape);
        int* outside = stackalloc int[3];
        Gpu.Download(a.Index(0, 1), outside, 3);
        Gpu.Upload(outside, 3, a.Index(0, 0));
        int[] wider = new int[8];
        Gpu.Download(a, wider.AsMemory(1, 6));
        Same([0, 4, 5, 6, 4, 5, 6, 0], wider);
        Same([5, 6], Gpu.Upload<int>(wider.AsMemory(2, 2)).ToArray());
    }

    public void ElementsConversionsAndFilesKeepTheirValues()
    {
        DeviceArray<short> a = Gpu.Zeros<short>(2, 2);
        a[1, 0] = -3;
        Equal((Half)(-3), Gpu.Convert<Half>(a)[1, 0]);
        Gpu.WriteNpy(a.Reinterpret<ushort>(), Temporary("a.npy"));
        Equal(65533, ((DeviceArray<ushort>)Gpu.ReadNpy(Temporary("a.npy")))[1, 0]);
        Refused("is uint16", () => Gpu.ReadNpy<float>(Temporary("a.npy")));
        Refused("index 2 is outside", () => a[2, 0] = 1);
    }

    public void ALeaseOutlivesItsArrayAndFailsOnceDisposed()
    {
        DeviceArray<double> x = Gpu.Allocate<double>(new ArrayOptions { Memory = MemoryKind.Managed }, 1 << 20);
        Gpu.Advise(ManagedAdvice.PreferredLocation, true, Gpu.Device, x);
        Gpu.Prefetch(Gpu.Device, x);
        Gpu.Fill(3, x);
        HostLease<double> end = x.Lease((1 << 20) - 2);
        x.Dispose();
        Gpu.Device.TrimPool();
        Same([3, 3], end.Span.ToArray());
        end.Dispose();
        end.Dispose();
        Throws<CulvertException>("lease is closed", () => end.Span.Clear());
        Refused("mapped or managed", () => Gpu.Zeros<int>(1).Lease());
    }

    public async Task BorrowedMemoryAndStreamsAreHandedBack()
    {
        TaskCompletionSource memoryDone = new(TaskCreationOptions.RunContinuationsAsynchronously);
        TaskCompletionSource streamDone = new(TaskCreationOptions.RunContinuationsAsynchronously);
        DeviceArray<float> x = Gpu.Upload<float>([1, 2]);
        using (DeviceStream theirs = Gpu.WrapStream(Gpu.Interop.NativeStream, streamDone.SetResult))
        using (DeviceArray<float> same = theirs.Interop.Wrap<float>(Gpu.Interop.Address(x), 8, memoryDone.SetResult, 2))
        {
            theirs.Blas.Scal(2, same);
            Equal(MemoryKind.Borrowed, same.Memory);
        }
        await Task.WhenAll(memoryDone.Task, streamDone.Task).WaitAsync(TimeSpan.FromMinutes(1));
        Same([2, 4], ((DeviceArray<float>)Gpu.Interop.FromDlpack(Gpu.Interop.ToDlpack(x))).ToArray());
    }

    public void OrdinaryMistakesAreErrors()
    {
        DeviceArray<float> four = Gpu.Ones<float>(4);
        Refused("x has 5 elements but y has 4", () => Gpu.Blas.Dot(Gpu.Ones<float>(5), four));
        using DeviceArray<double> doubles = Gpu.Ones<double>(4);
        Refused("y is float64", () => BlasApi.Dot(Gpu.StreamHandle, four.Handle, doubles.Handle, out _));
        Throws<DeviceOutOfMemoryException>(" free", () => Gpu.Allocate<byte>(Gpu.Device.TotalMemory + 1));
        Refused("overflows", () => Gpu.Allocate<float>(long.MaxValue, 2));
        True(Gpu.Device.MemoryPool is { Used: >= 48, Limit: long.MaxValue });
        GC.KeepAlive(four);
    }

    public void AHotCallMakesNoGarbage()
    {
        DeviceArray<float> x = Gpu.Ones<float>(4);
        Gpu.Blas.Scal(1, x);
        long before = GC.GetAllocatedBytesForCurrentThread();
        Gpu.Blas.Scal(1, x);
        Equal(before, GC.GetAllocatedBytesForCurrentThread());
    }
}
