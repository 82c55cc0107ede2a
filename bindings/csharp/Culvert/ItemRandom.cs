namespace Culvert;

/// <summary>
/// One item's random numbers. Each draw gives what a fill of that kind would have put at the next place in the item's row. A GPU runs this
/// same code, so it keeps to what a lambda may do.
/// </summary>
public sealed class ItemRandom
{
    // As in cpp/random/jobs.hpp, normal values are made from words of their own.
    private const uint NormalPlanes = 1u << 31;

    private readonly ulong seed;
    private ulong next;
    private int left;

    // Philox gives the words of four neighbours at once. These are the latest, of one plane and the next.
    private ulong group = ulong.MaxValue;
    private uint kind;
    private (uint, uint, uint, uint) high;
    private (uint, uint, uint, uint) low;

    internal ItemRandom(ulong seed, ulong first, int draws) => (this.seed, next, left) = (seed, first, draws);

    /// <summary>Uniform on (0, 1].</summary>
    public float NextSingle() => SingleAt(Draw(0, false));

    /// <summary>Uniform on (0, 1].</summary>
    public double NextDouble() => DoubleAt(Draw(0, true));

    /// <summary>Any 32 bits.</summary>
    public uint NextUInt32()
    {
        int lane = Draw(0, false);
        return Word(high, lane);
    }

    /// <summary>Any 64 bits.</summary>
    public ulong NextUInt64() => LongAt(Draw(0, true));

    /// <summary>From 0 up to but not including a bound, with no bias.</summary>
    public int Next(int bound)
    {
        ulong count = bound > 0 ? (ulong)bound : throw new ArgumentOutOfRangeException(nameof(bound), "the bound must be positive");
        int lane = Draw(0, true);
        ulong bits = LongAt(lane);
        for (uint plane = 2; bits * count < count && bits * count < (0 - count) % count; plane += 2)
        {
            Compute(plane, true);
            bits = LongAt(lane);
        }
        return (int)(((bits >> 32) * count + ((uint)bits * count >> 32)) >> 32);
    }

    /// <summary>Normal, with mean 0 and deviation 1.</summary>
    public double NextGaussian()
    {
        int lane = Draw(NormalPlanes, true);
        double angle = Math.Tau * DoubleAt(lane | 1);
        return Math.Sqrt(-2 * Math.Log(DoubleAt(lane & 2))) * (lane % 2 == 0 ? Math.Sin(angle) : Math.Cos(angle));
    }

    /// <summary>The same in single precision, which is quicker.</summary>
    public float NextGaussianSingle()
    {
        int lane = Draw(NormalPlanes, false);
        float angle = MathF.Tau * SingleAt(lane | 1);
        return MathF.Sqrt(-2 * MathF.Log(SingleAt(lane & 2))) * (lane % 2 == 0 ? MathF.Sin(angle) : MathF.Cos(angle));
    }

    private static uint Word((uint A, uint B, uint C, uint D) words, int lane) => lane < 2 ? lane == 0 ? words.A : words.B : lane == 2 ? words.C : words.D;

    private float SingleAt(int lane) => Word(high, lane) * (1f / (1L << 32)) + 1f / (1L << 33);

    private double DoubleAt(int lane) => (long)((LongAt(lane) >> 11) + 1) * (1d / (1L << 53));

    private ulong LongAt(int lane) => (ulong)Word(high, lane) << 32 | Word(low, lane);

    // Moves on by one place, and gives its lane among the words.
    private int Draw(uint plane, bool isLong)
    {
        ulong place = left-- > 0 ? next++ : throw new InvalidOperationException("the item has used all the draws of its random stream");
        if (place >> 2 != group || kind != (isLong ? plane + 1 : plane))
        {
            group = place >> 2;
            Compute(plane, isLong);
        }
        return (int)place & 3;
    }

    private void Compute(uint plane, bool isLong)
    {
        kind = isLong ? plane + 1 : plane;
        high = Philox(plane);
        low = isLong ? Philox(plane + 1) : low;
    }

    // As in cpp/random/philox.hpp.
    private (uint, uint, uint, uint) Philox(uint plane)
    {
        (uint c0, uint c1, uint c2, uint c3) = ((uint)(group >> 16), (uint)(group >> 48), (uint)group & 0xffff, plane);
        for (uint round = 0; round < 10; round++)
        {
            ulong first = 0xD2511F53UL * c0;
            ulong second = 0xCD9E8D57UL * c2;
            (c0, c2) = ((uint)(second >> 32) ^ c1 ^ ((uint)seed + round * 0x9E3779B9), (uint)(first >> 32) ^ c3 ^ ((uint)(seed >> 32) + round * 0xBB67AE85));
            (c1, c3) = ((uint)second, (uint)first);
        }
        return (c0, c1, c2, c3);
    }
}
