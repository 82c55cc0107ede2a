using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

/// <summary>
/// Random numbers on one stream. A fill gives the elements of an array of any layout, in row-major order, a generator's
/// values from its offset on, and moves that by their number. So two fills equal one fill of both, and fills from several
/// threads take disjoint ranges. No fill waits.
/// </summary>
public sealed class RandomNumbers
{
    private readonly DeviceStream on;

    internal RandomNumbers(DeviceStream on) => this.on = on;

    /// <summary>Makes a generator, at offset 0.</summary>
    public DeviceRandom Create(ulong seed, GeneratorKind kind = GeneratorKind.Philox, RandomOptions? options = null)
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        return new(Calls.Create((out made) => RandomApi.Create(on.StreamHandle, (int)kind, seed, settings.Handle, out made)), on.Context);
    }

    /// <summary>Waits for a generator's offset, in elements, after the fills queued so far.</summary>
    public ulong Offset(DeviceRandom generator) => Get<ulong>((out offset) => RandomApi.Offset(on.StreamHandle, generator.Handle, out offset));

    /// <summary>Moves a generator to an offset, in elements, for the fills queued from now on.</summary>
    public void Seek(ulong offset, DeviceRandom generator) => Check(RandomApi.Seek(on.StreamHandle, offset, generator.Handle), on, generator);

    /// <summary>Fills a floating-point or complex array with values uniform on (0, 1].</summary>
    public void Uniform(DeviceRandom generator, DeviceArray array) =>
        Check(RandomApi.Uniform(on.StreamHandle, generator.Handle, array.Handle), on, generator, array);

    /// <summary>Makes an array of values uniform on (0, 1].</summary>
    public DeviceArray<T> Uniform<T>(DeviceRandom generator, params long[] shape) where T : unmanaged =>
        Filled<T>(shape, array => Uniform(generator, array));

    /// <summary>Fills a floating-point or complex array with normal values. Each complex part has this mean and deviation.</summary>
    public void Normal(DeviceRandom generator, double mean, double deviation, DeviceArray array) =>
        Check(RandomApi.Normal(on.StreamHandle, generator.Handle, mean, deviation, array.Handle), on, generator, array);

    /// <summary>Makes an array of normal values.</summary>
    public DeviceArray<T> Normal<T>(DeviceRandom generator, double mean, double deviation, params long[] shape) where T : unmanaged =>
        Filled<T>(shape, array => Normal(generator, mean, deviation, array));

    /// <summary>Fills an array with the exponentials of the normal values of this mean and deviation.</summary>
    public void LogNormal(DeviceRandom generator, double mean, double deviation, DeviceArray array) =>
        Check(RandomApi.LogNormal(on.StreamHandle, generator.Handle, mean, deviation, array.Handle), on, generator, array);

    /// <summary>Makes an array of log-normal values.</summary>
    public DeviceArray<T> LogNormal<T>(DeviceRandom generator, double mean, double deviation, params long[] shape) where T : unmanaged =>
        Filled<T>(shape, array => LogNormal(generator, mean, deviation, array));

    /// <summary>Fills an integer, float or double array with Poisson counts. The mean is from 0 to 1e15. It needs Philox.</summary>
    public void Poisson(DeviceRandom generator, double mean, DeviceArray array) =>
        Check(RandomApi.Poisson(on.StreamHandle, generator.Handle, mean, array.Handle), on, generator, array);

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

    /// <summary>Fills an integer array with random bits. Generators other than Philox fill only int and uint.</summary>
    public void Bits(DeviceRandom generator, DeviceArray array) =>
        Check(RandomApi.Bits(on.StreamHandle, generator.Handle, array.Handle), on, generator, array);

    /// <summary>Makes an array of random bits.</summary>
    public DeviceArray<T> Bits<T>(DeviceRandom generator, params long[] shape) where T : unmanaged =>
        Filled<T>(shape, array => Bits(generator, array));

    private DeviceArray<T> Filled<T>(long[] shape, Action<DeviceArray<T>> fill) where T : unmanaged =>
        DeviceStream.Initialized(on.Allocate<T>(shape), fill, (work, array) => work(array));
}
