using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

/// <summary>
/// Random numbers on one stream. A fill gives the elements of an array of any layout, in row-major order, a generator's
/// values from its offset on, and moves that by their number. So two fills equal one fill of both, and fills from several
/// threads take disjoint ranges. No fill waits.
/// </summary>
public sealed partial class RandomNumbers
{
    private readonly DeviceStream on;

    internal RandomNumbers(DeviceStream on) => this.on = on;

    /// <summary>Makes a generator, at offset 0.</summary>
    public DeviceRandom Create(ulong seed, GeneratorKind kind = GeneratorKind.Philox, RandomOptions? options = null)
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        return new(Calls.Create((out made) => RandomApi.Create(on.StreamHandle, (int)kind, seed, settings.Handle, out made)), on.Context);
    }

    /// <summary>Makes an array of values uniform on (0, 1].</summary>
    public DeviceArray<T> Uniform<T>(DeviceRandom generator, params long[] shape) where T : unmanaged =>
        Filled<T>(shape, array => Uniform(generator, array));

    /// <summary>Makes an array of normal values.</summary>
    public DeviceArray<T> Normal<T>(DeviceRandom generator, double mean, double deviation, params long[] shape) where T : unmanaged =>
        Filled<T>(shape, array => Normal(generator, mean, deviation, array));

    /// <summary>Makes an array of log-normal values.</summary>
    public DeviceArray<T> LogNormal<T>(DeviceRandom generator, double mean, double deviation, params long[] shape) where T : unmanaged =>
        Filled<T>(shape, array => LogNormal(generator, mean, deviation, array));

    /// <summary>Makes an array of Poisson counts.</summary>
    public DeviceArray<T> Poisson<T>(DeviceRandom generator, double mean, params long[] shape) where T : unmanaged =>
        Filled<T>(shape, array => Poisson(generator, mean, array));

    /// <summary>Fills an integer array with unbiased values from lowest to highest, both included. It needs Philox.</summary>
    public void Integers<T>(DeviceRandom generator, T lowest, T highest, DeviceArray<T> array) where T : unmanaged =>
        Check(RandomApi.Integers(on.StreamHandle, generator.Handle, Element<T>.ToScalar(lowest), Element<T>.ToScalar(highest), array.Handle),
            on, generator, array);

    /// <summary>Makes an array of unbiased integers from lowest to highest, both included.</summary>
    public DeviceArray<T> Integers<T>(DeviceRandom generator, T lowest, T highest, params long[] shape) where T : unmanaged =>
        Filled<T>(shape, array => Integers(generator, lowest, highest, array));

    /// <summary>Makes an array of random bits.</summary>
    public DeviceArray<T> Bits<T>(DeviceRandom generator, params long[] shape) where T : unmanaged =>
        Filled<T>(shape, array => Bits(generator, array));

    /// <summary>Puts the slices along the first axis in a random order, in place.</summary>
    public void Shuffle(DeviceRandom generator, DeviceArray array) => Shuffle(generator, 0, array);

    /// <summary>Makes an array of slices along the first axis, each chosen from all with equal chances.</summary>
    public DeviceArray<T> Choice<T>(DeviceRandom generator, DeviceArray<T> x, long count) where T : unmanaged => Choice(generator, x, count, null);

    private DeviceArray<T> Filled<T>(long[] shape, Action<DeviceArray<T>> fill) where T : unmanaged =>
        DeviceStream.Initialized(on.Allocate<T>(shape), fill, (work, array) => work(array));

    /// <summary>Sets a Philox generator's next values aside for a lambda: at most so many draws for each of so many items.</summary>
    public RandomStreams Streams(DeviceRandom generator, long items, int draws)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(items);
        ArgumentOutOfRangeException.ThrowIfNegative(draws);
        nint first = Calls.Create((out made) => RandomApi.Reserve(on.StreamHandle, generator.Handle, checked(items * draws), out made));
        return new(new(first, on.Context), generator.Seed, items, draws);
    }
}
