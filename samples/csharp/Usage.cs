namespace Culvert.Samples;

internal static class Usage
{
    /// <summary>Returns the exit status for a wrong command line.</summary>
    internal static int Show(string problem, string usage)
    {
        Console.Error.WriteLine($"{problem}\nusage: {usage}");
        return 2;
    }
}
