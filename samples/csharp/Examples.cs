namespace Culvert.Samples;

/// <summary>Labelled grey images of 28 x 28 bytes.</summary>
internal sealed record Examples(byte[] Pixels, byte[] Labels)
{
    internal const int Side = 28;
    internal const int Area = Side * Side;
    internal const int Classes = 10;

    internal int Count => Labels.Length;

    /// <summary>For each image, the class with the highest of its ten scores.</summary>
    internal static int[] Likeliest(float[] scores)
    {
        int[] best = new int[scores.Length / Classes];
        for (int i = 0; i < best.Length; i++)
        {
            ReadOnlySpan<float> row = scores.AsSpan(i * Classes, Classes);
            int top = 0;
            for (int other = 1; other < row.Length; other++)
            {
                top = row[other] > row[top] ? other : top;
            }
            best[i] = top;
        }
        return best;
    }

    /// <summary>The chosen images in turn, with pixels from 0 to 1.</summary>
    internal float[] Images(int[] chosen)
    {
        float[] images = new float[chosen.Length * Area];
        for (int i = 0; i < images.Length; i++)
        {
            images[i] = Pixels[(chosen[i / Area] * Area) + (i % Area)] / 255f;
        }
        return images;
    }

    internal Examples Range(int start, int stop) => new(Pixels[(start * Area)..(stop * Area)], Labels[start..stop]);

    /// <summary>How many a network gets right. It is given a batch at a time, so that memory stays modest.</summary>
    internal int Correct(Func<float[], float[]> network) => Enumerable.Range(0, Count).Chunk(500)
        .Sum(chosen => Likeliest(network(Images(chosen))).Where((answer, i) => answer == Labels[chosen[i]]).Count());
}
