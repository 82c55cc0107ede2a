namespace Culvert.Samples;

/// <summary>Prints every device, the default one, and each vendor library. Only with --opencl is OpenCL loaded and listed.</summary>
internal static class Info
{
    internal static int Run(string[] flags)
    {
        if (flags is not ([] or ["--opencl"]))
        {
            return Usage.Show($"cannot use {flags[^1]}", "info [--opencl]");
        }
        Console.WriteLine($"Culvert {CulvertInfo.Version}");
        foreach (Device device in Device.All)
        {
            Console.WriteLine($"\n{device.Describe()}");
        }
        if (flags.Length > 0)
        {
            PrintPlatforms();
        }
        Console.WriteLine("\nlibraries");
        foreach (VendorLibrary library in VendorLibrary.All)
        {
            string state = library.IsAvailable ? $"{library.Version} ({library.Path})" : $"missing: {library.Problem}";
            Console.WriteLine($"  {library.Name}: {state}");
            if (library.BuildVersion.Length > 0)
            {
                Console.WriteLine($"    built with {library.BuildVersion}");
            }
        }
        Console.WriteLine($"\ndefault device: {Device.Current}");
        Console.WriteLine($"  because {Device.CurrentReason}");
        return 0;
    }

    private static void PrintPlatforms()
    {
        Console.WriteLine($"\nOpenCL platforms: {OpenclPlatform.All.Count}");
        foreach (OpenclPlatform platform in OpenclPlatform.All)
        {
            Console.WriteLine($"\nplatform {platform.Name}\n  vendor: {platform.Vendor}");
            Console.WriteLine($"  version: {platform.Version}\n  profile: {platform.Profile}");
            foreach (Device device in platform.Devices)
            {
                Console.WriteLine($"\n{device.Describe()}");
            }
        }
    }
}
