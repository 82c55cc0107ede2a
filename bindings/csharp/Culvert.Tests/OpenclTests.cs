namespace Culvert.Tests;

internal sealed class OpenclTests : OnDevice
{
    public void PlatformsAndTheirDevicesHaveTypedProperties()
    {
        True(Device.Find("cpu") is { Platform: null, Type: DeviceType.Cpu });
        foreach (Device device in OpenclDevices())
        {
            OpenclPlatform platform = device.Platform!;
            True(device != Gpu.Device && OpenclPlatform.All.Contains(platform) && platform.Devices.Contains(platform.Fastest));
            Same(["OpenCL", "OpenCL"], [platform.Version[..6], device.Version[..6]]);
            Same(["_PROFILE", "_PROFILE"], [platform.Profile[^8..], device.Profile[^8..]]);
            True(platform.Extensions.Contains("cl_khr_icd"));
            Equal(device.Extensions.Contains("cl_khr_fp64"), device.Float64Abilities != FloatAbility.None);
            True(device.Float32Abilities.HasFlag(FloatAbility.InfinityAndNan));
            True(device is { SupportsProfilingQueues: true, MaxConstantBytes: >= 1024, MaxAllocation: > 0 });
        }
    }

    public void TenMillionIntsSurviveAQueuedChain() => OnEachKernelDevice(on =>
    {
        int[] sent = [.. Enumerable.Range(0, 10_000_000).Select(i => i * 0x1e3779b1)];
        DeviceArray<int> copy = on.Allocate<int>(sent.Length);
        on.Copy(on.Upload(sent), copy);
        True(sent.SequenceEqual(copy.ToArrayAsync().Result));
    });
}
