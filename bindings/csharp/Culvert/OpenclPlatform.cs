using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

/// <summary>An OpenCL driver and its devices. Listing the platforms loads OpenCL.</summary>
public sealed record OpenclPlatform
{
    private readonly long index;

    internal OpenclPlatform(long index) => this.index = index;

    /// <summary>Every platform. There is none where OpenCL is not installed.</summary>
    public static IReadOnlyList<OpenclPlatform> All =>
        [.. Enumerable.Range(0, (int)Get<long>(RuntimeApi.PlatformCount)).Select(index => new OpenclPlatform(index))];

    /// <summary>Its name.</summary>
    public string Name => Property(RuntimeApi.CULVERT_PLATFORM_NAME);

    /// <summary>Its maker.</summary>
    public string Vendor => Property(RuntimeApi.CULVERT_PLATFORM_VENDOR);

    /// <summary>The version of OpenCL that it supports, and then its own.</summary>
    public string Version => Property(RuntimeApi.CULVERT_PLATFORM_VERSION);

    /// <summary>FULL_PROFILE or EMBEDDED_PROFILE.</summary>
    public string Profile => Property(RuntimeApi.CULVERT_PLATFORM_PROFILE);

    /// <summary>The extensions that all its devices have.</summary>
    public IReadOnlyList<string> Extensions => Words(Property(RuntimeApi.CULVERT_PLATFORM_EXTENSIONS));

    /// <summary>Its devices. Ids such as <c>opencl:0</c> number the devices of all platforms in one row.</summary>
    public IReadOnlyList<Device> Devices =>
        [.. Enumerable.Range(0, (int)Get<long>((out count) => RuntimeApi.PlatformDeviceCount(index, out count)))
            .Select(place => Device.From((out device) => RuntimeApi.PlatformDeviceAt(index, place, out device)))];

    /// <summary>Its device with the most compute units times clock.</summary>
    public Device Fastest => Device.From((out device) => RuntimeApi.PlatformFastest(index, out device));

    /// <inheritdoc/>
    public override string ToString() => Name;

    internal static string[] Words(string text) => text.Split(' ', StringSplitOptions.RemoveEmptyEntries);

    private string Property(int key) => Get<string>((out text) => RuntimeApi.PlatformText(index, key, out text));
}
