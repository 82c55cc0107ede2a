using Culvert.Flat;

namespace Culvert;

/// <summary>A library that Culvert loads when it is first needed. Asking for anything but its name and build version loads it.</summary>
public sealed class VendorLibrary
{
    private readonly int index;

    private VendorLibrary(int index) => this.index = index;

    /// <summary>Every library that Culvert can use, the CUDA driver among them.</summary>
    public static IReadOnlyList<VendorLibrary> All =>
        [.. Enumerable.Range(0, (int)Calls.Get<long>(RuntimeApi.VendorCount)).Select(index => new VendorLibrary(index))];

    /// <summary>Its name, such as cuBLAS.</summary>
    public string Name => Property(RuntimeApi.CULVERT_VENDOR_NAME);

    /// <summary>Whether it could be loaded.</summary>
    public bool IsAvailable => Problem.Length == 0;

    /// <summary>Its version, or an empty string if it is missing.</summary>
    public string Version => Property(RuntimeApi.CULVERT_VENDOR_VERSION);

    /// <summary>The version of its headers that Culvert was built with, or an empty string if it uses none.</summary>
    public string BuildVersion => Property(RuntimeApi.CULVERT_VENDOR_BUILD_VERSION);

    /// <summary>The file that was loaded, or an empty string if it is missing.</summary>
    public string Path => Property(RuntimeApi.CULVERT_VENDOR_PATH);

    /// <summary>Why it is missing, with each place tried, or an empty string if it loaded.</summary>
    public string Problem => Property(RuntimeApi.CULVERT_VENDOR_PROBLEM);

    /// <inheritdoc/>
    public override string ToString() => Name;

    private string Property(int key) => Calls.Get<string>((out text) => RuntimeApi.VendorText(index, key, out text));
}
