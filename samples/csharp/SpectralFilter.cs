namespace Culvert.Samples;

/// <summary>Recovers the tone in each of 512 noisy recordings, by keeping only the frequencies that stand out.</summary>
internal static class SpectralFilter
{
    private const int Length = 16_000;

    internal static int Run()
    {
        using var gpu = DeviceContext.Open();
        DeviceArray<float> pitches = gpu.Math.Arange<float>(100, 612, 1).ExpandDims(1);
        DeviceArray<float> tones = (2 * Math.PI / Length * pitches * gpu.Math.Arange<float>(Length)).Sin();
        DeviceArray<float> noisy = tones + gpu.Random.Normal<float>(gpu.Random.Create(1234), 0, 1, tones.Shape);
        return Timing.Report(gpu, "noise that is left", () =>
        {
            ArrayExpression spectrum = noisy.Rfft();
            ArrayExpression power = spectrum.Abs().Square();
            ArrayExpression filtered = (power > 20 * power.Mean(1, keepDims: true)).Where(spectrum, 0).Irfft();
            return (filtered - tones).Square().Mean().Sqrt().Item();
        });
    }
}
