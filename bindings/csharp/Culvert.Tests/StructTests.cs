using System.Numerics;
using System.Runtime.InteropServices;

namespace Culvert.Tests;

internal sealed class StructTests : OnDevice
{
    private StructArray<Particle> Particles => field ??= Gpu.UploadStructs(new Particle[]
    {
        new(true, DayOfWeek.Monday, new(1, 2, 3), 30),
        new(false, DayOfWeek.Friday, new(4, 5, 6), 10),
        new(true, DayOfWeek.Sunday, new(7, 8, 9), 20),
    });

    public void AFieldIsAViewThatCanBeWritten()
    {
        DeviceArray<float> height = Particles.Field<float>("Position.Y");
        height.AssignWhere(Particles.Field<bool>(nameof(Particle.Moves)), height + Particles.Field<double>(nameof(Particle.Mass)));
        Same([new(1, 32, 3), new(4, 5, 6), new Vector3(7, 28, 9)], Particles.ToArray().Select(particle => particle.Position));
        Same([1, 5, 0], Particles.Field<int>(nameof(Particle.Day)).ToArray());
    }

    public void WholeStructsAreIndexedSortedAndSelected()
    {
        Particles[-1] = Particles[0] with { Mass = 5 };
        DeviceArray<double> mass = Particles.Field<double>("Mass");
        Same([5, 10, 30], Particles.Take(mass.Argsort()).ToArray().Select(particle => particle.Mass));
        Same([Particles[0]], Particles[mass > 10].ToArray());
        Holds(Particles[1..].Field<double>("Mass"), 10, 5);
        Equal(default, Gpu.AllocateStructs<Particle>(2)[1]);
        Equal(0, Gpu.AllocateStructs<Particle>(0).Field<double>("Mass").Size);
    }

    public void AKernelTakesThemAsAPointer() => OnEachKernelDevice(context =>
    {
        StructArray<Vector2> points = context.UploadStructs(new Vector2[] { new(1, 2), new(3, 4) });
        const string Source = "typedef struct { float x, y; } Point; kernel void add(global Point* p) { p[get_global_id(0)].y += p[get_global_id(0)].x; }";
        context.Launch(context.Build(KernelSource.Opencl(Source)).Kernel("add").Over(2), points);
        Holds(points.Field<float>("Y"), 3, 7);
    });

    public void AMistakeNamesTheField()
    {
        Throws<ArgumentException>("Particle.Mass is Double, not Single", () => Particles.Field<float>("Mass"));
        Throws<ArgumentException>("Vector3 has no field or automatic property W", () => Particles.Field<float>("Position.W"));
        Throws<NotSupportedException>("UploadStructs", () => Gpu.Upload(new Particle[1]));
        Refused("whole float64", () => Gpu.UploadStructs(new Tight[] { new(1, 2), new(3, 4) }).Field<double>("Value"));
    }

    private readonly record struct Particle(bool Moves, DayOfWeek Day, Vector3 Position, double Mass);

    [StructLayout(LayoutKind.Sequential, Pack = 1)]
    private readonly record struct Tight(byte Tag, double Value);
}
