using System.Runtime.CompilerServices;
using Culvert.Flat;

namespace Culvert.Tests;

internal sealed class LifetimeTests : OnDevice
{
    public void DisposeCascadesAndMayBeRepeated()
    {
        var context = DeviceContext.Open(Gpu.Device);
        DeviceArray<float> x = context.Zeros<float>(2, 2);
        DeviceArray<float> row = x.Index(0, 0);
        Same(["array 2×2 float32"], context.DescribeLive());
        context.Dispose();
        context.Dispose();
        x.Dispose();
        True(!row.IsOpen);
        Equal(ErrorStatus.InvalidHandle, Throws<CulvertException>("x is closed", () => Gpu.Blas.Scal(2, row)).Status);
    }

    public void AReachableViewKeepsItsArrayAndContext()
    {
        DeviceArray<int> view = Apart(() => DeviceContext.Open(Gpu.Device).Upload([1, 2, 3, 4], 2, 2).Transpose().Index(0, 1));
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Same([2, 4], view.ToArray());
    }

    public void RunningOutOfMemoryFreesForgottenObjects()
    {
        nint context = Apart(() => DeviceContext.Open(Gpu.Device).Handle);
        Apart(() => Gpu.Zeros<byte>(100).Handle);
        Throws<DeviceOutOfMemoryException>("32 TiB", () => Gpu.Allocate<byte>(1L << 45));
        True(!RuntimeApi.IsOpen(context));
        Equal(0, Gpu.Count());
    }

    // Code that is not yet optimised keeps its temporaries alive until it returns.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static T Apart<T>(Func<T> make) => make();
}
