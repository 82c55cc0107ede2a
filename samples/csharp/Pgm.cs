namespace Culvert.Samples;

/// <summary>Reads a 28 x 28 PGM image, plain (P2) or binary (P5).</summary>
internal sealed class Pgm
{
    private const int End = -1;

    private readonly string path;
    private readonly byte[] bytes;
    private int at;

    private Pgm(string path) => (this.path, bytes) = (path, InputFile.Read(path, unpack: false));

    /// <summary>Gives each pixel as a share of the maximum.</summary>
    internal static float[] Read(string path) => new Pgm(path).Image();

    private float[] Image()
    {
        int kind = Next() == 'P' ? Next() : End;
        Require(kind is '2' or '5', "is not a PGM image, which starts with P2 or P5");
        (int width, int height, int maximum) = (Number("the width"), Number("the height"), Number("the maximum"));
        Require(width == Examples.Side && height == Examples.Side, $"is {width} x {height}, but must be 28 x 28");
        Require(maximum > 0, "the maximum is 0");
        int depth = maximum > 255 ? 2 : 1;
        if (kind == '5')
        {
            FindPixels(depth * Examples.Area);
        }
        float[] image = new float[Examples.Area];
        for (int i = 0; i < image.Length; i++)
        {
            int value = kind == '2' ? Number("a pixel") : depth == 2 ? (Next() << 8) | Next() : Next();
            Require(value <= maximum, $"a pixel is {value}, above the maximum of {maximum}");
            image[i] = (float)value / maximum;
        }
        SkipBlanks();
        Require(Peek() == End, "has more than 28 x 28 pixels");
        return image;
    }

    /// <summary>One blank ends the header. A pixel can look like the rest of a CRLF or like a comment, so the length decides.</summary>
    private void FindPixels(int length)
    {
        int last = bytes.Length - length;
        int start = -1;
        do
        {
            SkipComment();
            if (Next() == '\r' && Peek() == '\n' && at != last)
            {
                at++;
            }
            start = start < 0 || at <= last ? at : start;
        }
        while (at < last && Peek() == '#');
        Require(start <= last, $"has {bytes.Length - start} bytes of pixels, but needs {length}");
        at = start;
    }

    private int Number(string what)
    {
        SkipBlanks();
        Require(Peek() is >= '0' and <= '9', $"{what} is missing or not a number");
        int value = 0;
        while (Peek() is >= '0' and <= '9')
        {
            value = (10 * value) + Next() - '0';
            Require(value <= 65535, $"{what} is above 65535");
        }
        return value;
    }

    private void SkipBlanks()
    {
        for (SkipComment(); Peek() is ' ' or (>= '\t' and <= '\r'); SkipComment())
        {
            at++;
        }
    }

    private void SkipComment()
    {
        if (Peek() == '#')
        {
            while (Peek() is not (End or '\n' or '\r'))
            {
                at++;
            }
        }
    }

    private int Peek() => at < bytes.Length ? bytes[at] : End;

    private int Next() => at < bytes.Length ? bytes[at++] : End;

    private void Require(bool holds, string otherwise)
    {
        if (!holds)
        {
            throw InputFile.Bad(path, otherwise);
        }
    }
}
