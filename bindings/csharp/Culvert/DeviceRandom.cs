using Culvert.Flat;

namespace Culvert;

/// <summary>A generator of random numbers: a seed and an offset. <see cref="RandomNumbers"/> makes and uses it.</summary>
public sealed class DeviceRandom : DeviceResource
{
    internal DeviceRandom(nint handle, DeviceContext owner) : base(handle, owner) { }

    /// <summary>Its device.</summary>
    public Device Device => Device.From((out device) => RandomApi.Device(Handle, out device));

    /// <summary>Its algorithm.</summary>
    public GeneratorKind Kind => (GeneratorKind)Property(RandomApi.CULVERT_RANDOM_GENERATOR);

    /// <summary>Its seed.</summary>
    public ulong Seed => unchecked((ulong)Property(RandomApi.CULVERT_RANDOM_SEED));

    /// <summary>The coordinates of each point, which is 1 for all but Sobol.</summary>
    public int Dimensions => (int)Property(RandomApi.CULVERT_RANDOM_DIMENSIONS);

    private long Property(int key) => Calls.Get<long>((out value) => RandomApi.Integer(Handle, key, out value));
}
