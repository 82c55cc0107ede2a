using Culvert.Flat;

namespace Culvert.Tests;

internal sealed class RandomTests : OnDevice
{
    private readonly RandomNumbers random;
    private readonly DeviceRandom generator;

    public RandomTests() => (random, generator) = (Gpu.Random, Gpu.Random.Create(1234));

    public void AGeneratorIsASeedAndAnOffset()
    {
        Same([0.12720795f, 0.853468955f, 0.265648872f], random.Uniform<float>(generator, 3).ToArray());
        Equal(3UL, random.Offset(generator));
        random.Seek(1, generator);
        Equal(0.853468955f, random.Bits<uint>(generator, 1)[0] / (float)(1L << 32));
        random.Seek(1UL << 63, generator);
        Equal(1UL << 63, random.Offset(generator));
        using DeviceRandom other = random.Create(ulong.MaxValue);
        Equal((GeneratorKind.Philox, ulong.MaxValue, 1, Gpu.Device), (other.Kind, other.Seed, other.Dimensions, other.Device));
        Equal(2, Gpu.Count(ResourceKind.Random));
    }

    public void DistributionsKeepTheirArgumentsInOrder()
    {
        Holds(random.Normal<double>(generator, 5, 0, 2), 5, 5);
        Holds(random.LogNormal<double>(generator, 1, 0), Math.E);
        True(Math.Abs(random.Poisson<int>(generator, 1e6, 1)[0] - 1e6) < 1e4);
        Same<sbyte>([-1, 0, 1], random.Integers<sbyte>(generator, -1, 1, 100).ToArray().Distinct().Order());
        Equal(ulong.MaxValue, random.Integers(generator, ulong.MaxValue, ulong.MaxValue, 1)[0]);
    }

    public void ARefusedFillLeavesNoArray()
    {
        Refused("deviation", () => random.Normal<float>(generator, 0, -1, 4));
        Equal(0, Gpu.Count(ResourceKind.Array));
    }

    public void OtherGeneratorsNeedCuda()
    {
        DeviceRandom Sobol() => random.Create(0, GeneratorKind.Sobol, new() { Dimensions = 2 });
        if (Gpu.Device.Backend == "cuda")
        {
            Equal(2, Sobol().Dimensions);
            Equal(0.145467639f, random.Uniform<float>(random.Create(1234, GeneratorKind.Xorwow), 1)[0]);
        }
        else
        {
            Throws<CulvertException>("cuda", () => Sobol());
        }
    }

    public void TheLibraryHasItsOwnSwitch()
    {
        Equal(CulvertLibrary.Random, Throws<CulvertException>("null", () => RandomApi.Close(0)).Library);
        RandomApi.ExceptionsEnabled = false;
        try
        {
            Equal(RuntimeApi.CULVERT_INVALID_HANDLE, RandomApi.Close(0));
            True(SolverApi.ExceptionsEnabled);
            Refused("int32", () => random.Uniform<int>(generator, 1));
        }
        finally
        {
            RandomApi.ExceptionsEnabled = true;
        }
    }
}
