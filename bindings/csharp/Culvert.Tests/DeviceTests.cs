namespace Culvert.Tests;

internal sealed class DeviceTests : OnDevice
{
    public void DevicesAreValuesWithTypedProperties()
    {
        Device device = Gpu.Device;
        True(Device.All.Contains(device));
        Equal(device, Device.Find(device.Id));
        Equal(device, Gpu.CreateStream().Device);
        True(device.Describe().Contains($"processors: {device.Processors}", StringComparison.Ordinal));
        True(device.FreeMemory > 0 && device.FreeMemory <= device.TotalMemory);
        Equal(device.Backend == "cuda" ? new LaunchExtents(1024, 1024, 64) : default, device.MaxBlock);
        Throws<UnavailableException>("there is no", () => Device.Find("cuda:99"));
        True(VendorLibrary.All.Any(library => library.IsAvailable));
        True(VendorLibrary.All.All(library => library.IsAvailable == (library.Path.Length > 0 && library.Version.Length > 0)));
    }

    public void OnlyACudaDeviceHasCudaAttributes()
    {
        const int WarpSize = 10;
        if (Gpu.Device.Backend == "cuda")
        {
            Equal(32, Gpu.Device.CudaAttribute(WarpSize));
        }
        Throws<CulvertException>("no cuda device", () => Device.Find("cpu").CudaAttribute(WarpSize));
    }

    public void TheCurrentDeviceIsTheDefault()
    {
        Gpu.Device.SetCurrent();
        using var context = DeviceContext.Open();
        True(Gpu.Device.IsCurrent && Device.CurrentReason.Contains("current device", StringComparison.Ordinal));
        Device.ClearCurrent();
        Equal(Gpu.Device, context.Device);
        True(!Device.CurrentReason.Contains("current device", StringComparison.Ordinal));
    }

    public async Task TheCurrentDeviceFollowsAnAwaitAndStaysWithItsFlow()
    {
        static bool IsChosen() => Device.CurrentReason.Contains("current device", StringComparison.Ordinal);
        async Task<bool> Flow(bool chooses)
        {
            await Task.Yield();
            if (chooses)
            {
                Gpu.Device.SetCurrent();
            }
            await Task.Delay(5).ConfigureAwait(false);
            return IsChosen() == chooses;
        }
        True((await Task.WhenAll(Enumerable.Range(0, 64).Select(i => Flow(i % 2 == 0)))).All(right => right) && !IsChosen());
    }

    public void ARecordingHoldsWhatFollowsAnAwait()
    {
        DeviceArray<double> x = Vector(1);
        DeviceGraph graph = Gpu.Record(async () =>
        {
            Gpu.Blas.Scal(2, x);
            await Task.Delay(5);
            Gpu.Blas.Scal(3, x);
        });
        Holds(x, 1);
        Gpu.Replay(graph);
        Holds(x, 6);
        Throws<ArgumentException>("async void", () => Gpu.Record((Action)(async () => await Task.Yield())));
        Refused("another thread", () => Gpu.Record(() => Task.Run(() => Gpu.Blas.Scal(2, x))));
        Holds(x, 6);
    }

    public void AnArrayOfAnotherDeviceIsRefused()
    {
        using var cpu = DeviceContext.Open(Gpu.Device.Id != "cpu" ? Device.Find("cpu") : throw new SkipException("this needs a second device"));
        Refused("x is on cpu", () => Gpu.Blas.Scal(2, cpu.Ones<float>(1)));
    }
}
