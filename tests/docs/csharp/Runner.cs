using System.Collections;
using Culvert;

/// <summary>Runs the manual's C# examples, which extract.py writes as one program.</summary>
internal static class Runner
{
    private static readonly string[] Required = (Environment.GetEnvironmentVariable("CULVERT_REQUIRE") ?? "").Split(',');
    private static int passed;
    private static int skipped;
    private static int failed;

    public static async Task Run(string name, string needs, Func<Task> example)
    {
        try
        {
            if (!Has(needs))
            {
                if (Required.Contains(needs))
                {
                    throw new InvalidOperationException($"it needs {needs}, which CULVERT_REQUIRE names");
                }
                Console.WriteLine($"skipped: {name} needs {needs}");
                skipped++;
                return;
            }
            await example();
            Console.WriteLine($"passed: {name}");
            passed++;
        }
        catch (Exception failure)
        {
            Console.WriteLine($"FAILED: {name}: {failure}");
            failed++;
        }
    }

    public static void Claim(string where, double[] claimed, object[] values)
    {
        double[] actual = Numbers(values);
        if (actual.Length != claimed.Length || !actual.Zip(claimed, (a, c) => Math.Abs(a - c) <= 1e-6 * (1 + Math.Abs(c))).All(close => close))
        {
            throw new InvalidOperationException($"{where} claims {string.Join(", ", claimed)}, not {string.Join(", ", actual)}");
        }
    }

    public static int Finish()
    {
        Console.WriteLine($"{passed} passed, {skipped} skipped, {failed} failed");
        return failed > 0 || passed == 0 ? 1 : 0;
    }

    private static bool Has(string needs) => needs switch
    {
        "" => true,
        "cuda" => Device.Current.Backend == "cuda",
        _ => throw new ArgumentException($"no C# example can need '{needs}'"),
    };

    private static double[] Numbers(object value) =>
        value is IEnumerable list ? [.. list.Cast<object>().SelectMany(Numbers)] : [Convert.ToDouble(value, null)];
}
