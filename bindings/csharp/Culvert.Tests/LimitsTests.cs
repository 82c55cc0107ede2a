namespace Culvert.Tests;

/// <summary>The limits that .NET itself sets. The memory of the large arrays is never touched.</summary>
internal sealed class LimitsTests : OnDevice
{
    public static void AnArrayTooLongForDotNetIsNotDownloaded()
    {
        using var cpu = DeviceContext.Open(Device.Find("cpu"));
        DeviceArray<byte> x = cpu.Allocate<byte>(Array.MaxLength + 1L);
        Throws<InvalidOperationException>("do not fit an array", () => x.ToArray());
    }

    public static void ALeaseTooLongForASpanIsRefused()
    {
        using var cpu = DeviceContext.Open(Device.Find("cpu"));
        DeviceArray<byte> x = cpu.Allocate<byte>(new ArrayOptions { Memory = MemoryKind.Mapped }, 1L << 31);
        Throws<ArgumentException>("fewer than 2³¹ elements", () => x.Lease());
        using HostLease<byte> longest = x.Lease(1);
        Equal(int.MaxValue, longest.Span.Length);
    }

    public void ViewsOfViewsHaveNoLimitOfDepth()
    {
        DeviceArray<double> view = Vector(1, 2);
        for (int i = 0; i < 50_001; i++)
        {
            view = view.Slice(0, 1, -1, -1);
        }
        Equal(2, view[0]);
    }
}
