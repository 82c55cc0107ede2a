namespace Culvert.Samples;

/// <summary>Prints every device, the default one, and each vendor library.</summary>
internal static class Info
{
    internal static int Run()
    {
        Console.WriteLine($"Culvert {CulvertInfo.Version}");
        foreach (Device device in Device.All)
        {
            Console.WriteLine($"\n{device.Describe()}");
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
}
