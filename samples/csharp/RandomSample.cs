using System.Globalization;

namespace Culvert.Samples;

/// <summary>Prints 100 uniform floats.</summary>
internal static class RandomSample
{
    // In the order of GeneratorKind.
    private static readonly string[] Generators = ["philox", "xorwow", "mrg32k3a", "sobol"];

    internal static int Run(string[] flags)
    {
        GeneratorKind kind = GeneratorKind.Philox;
        ulong? seed = null;
        foreach (string flag in flags)
        {
            switch (flag.Split('=', 2))
            {
                case ["--seed", string digits] when ulong.TryParse(digits, NumberStyles.None, null, out ulong value): seed = value; break;
                case ["--generator", string name] when Generators.Contains(name): kind = (GeneratorKind)Array.IndexOf(Generators, name); break;
                default: return Usage.Show($"cannot use {flag}", "random [--seed=1234] [--generator=philox|xorwow|mrg32k3a|sobol]");
            }
        }
        // Sobol's sequence has no other seed.
        seed ??= kind == GeneratorKind.Sobol ? 0UL : 1234;

        using var gpu = DeviceContext.Open();
        DeviceRandom generator = gpu.Random.Create(seed.Value, kind);
        foreach (float value in gpu.Random.Uniform<float>(generator, 100).ToArray())
        {
            Console.WriteLine($"{value:g9}");
        }
        return 0;
    }
}
