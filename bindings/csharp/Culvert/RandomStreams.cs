namespace Culvert;

/// <summary>
/// A stream of random numbers for each item of a launch. It stands for a matrix that a generator has filled, with a row for each item, but
/// takes no memory: a lambda computes the values that it draws. Like that matrix, it gives the same numbers to each launch, so make a new
/// one for new numbers.
/// </summary>
public sealed class RandomStreams : IDisposable, IHoldsArrays
{
    private readonly DeviceView<ulong> first;
    private readonly ulong seed;
    private readonly long items;
    private readonly int draws;

    internal RandomStreams(DeviceArray<ulong> first, ulong seed, long items, int draws) => (this.first, this.seed, this.items, this.draws) = (first.View(), seed, items, draws);

    /// <summary>Starts an item's stream, inside a lambda.</summary>
    public ItemRandom Of(long item) => (ulong)item < (ulong)items
        ? new(seed, first[0] + (ulong)(item * draws), draws)
        : throw new ArgumentOutOfRangeException(nameof(item), "the item has no random stream");

    DeviceArray[] IHoldsArrays.Arrays => [first.Array];

    /// <summary>Closes it, as its context also does.</summary>
    public void Dispose() => first.Array.Dispose();
}
