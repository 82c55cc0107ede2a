using System.Numerics;
using Culvert.Flat;
using static Culvert.Calls;
using Values = System.ReadOnlySpan<(string Name, Culvert.KernelArgument Value)>;

namespace Culvert;

/// <summary>
/// Reductions of formulas, and operations along an axis, on one stream. A formula and its values are as for
/// <see cref="DeviceStream.Map{T}"/>, and are reduced in the same pass. An integer that the result's type cannot hold exactly
/// throws <see cref="ArithmeticException"/>; <c>Total&lt;long&gt;</c> gives it.
/// </summary>
public sealed partial class ArrayMath
{
    private readonly DeviceStream on;

    internal ArrayMath(DeviceStream on) => this.on = on;

    /// <summary>Waits for the sum of a real formula's values.</summary>
    public double Sum(string formula, params Values values) => Total<double>(Reduction.Sum, formula, values);

    /// <summary>The same, of one array.</summary>
    public double Sum(DeviceArray x) => Sum("x", ("x", x));

    /// <summary>Waits for the mean of a real formula's values.</summary>
    public double Mean(string formula, params Values values) => Total<double>(Reduction.Mean, formula, values);

    /// <summary>The same, of one array.</summary>
    public double Mean(DeviceArray x) => Mean("x", ("x", x));

    /// <summary>Waits for the least of a formula's values, or NaN if there is one.</summary>
    public double Min(string formula, params Values values) => Total<double>(Reduction.Min, formula, values);

    /// <summary>The same, of one array.</summary>
    public double Min(DeviceArray x) => Min("x", ("x", x));

    /// <summary>Waits for the greatest of a formula's values, or NaN if there is one.</summary>
    public double Max(string formula, params Values values) => Total<double>(Reduction.Max, formula, values);

    /// <summary>The same, of one array.</summary>
    public double Max(DeviceArray x) => Max("x", ("x", x));

    /// <summary>Waits for the row-major index of the first least value, or of the first NaN.</summary>
    public long Argmin(string formula, params Values values) => Total<long>(Reduction.Argmin, formula, values);

    /// <summary>The same, of one array.</summary>
    public long Argmin(DeviceArray x) => Argmin("x", ("x", x));

    /// <summary>Waits for the row-major index of the first greatest value, or of the first NaN.</summary>
    public long Argmax(string formula, params Values values) => Total<long>(Reduction.Argmax, formula, values);

    /// <summary>The same, of one array.</summary>
    public long Argmax(DeviceArray x) => Argmax("x", ("x", x));

    /// <summary>Waits for a reduction over everything. Only <see cref="Complex"/> takes a complex one, and an integer type only an integer that fits.</summary>
    public T Total<T>(Reduction reduction, string formula, params Values values) where T : INumberBase<T>
    {
        var bound = new BoundValues(values);
        Check(KernelApi.Total(on.StreamHandle, (int)reduction, formula, bound.Names, bound.Scalars, 0, out Scalar result), on, bound);
        return Scalars.As<T>(result, nameof(Total));
    }

    /// <summary><see cref="Total"/>, blocking no thread.</summary>
    public Task<T> TotalAsync<T>(Reduction reduction, string formula, Values values, CancellationToken cancellationToken = default)
        where T : INumberBase<T>
    {
        // A conversion can throw, so it is kept out of the callback.
        static async Task<T> Converted(Task<Scalar> result) => Scalars.As<T>(await result.ConfigureAwait(false), nameof(Total));
        var bound = new BoundValues(values);
        return Converted(Tasks.Of(
            callback => KernelApi.TotalAsync(on.StreamHandle, (int)reduction, formula, bound.Names, bound.Scalars, 0, callback), result => result, cancellationToken));
    }

    /// <summary>Makes a reduction over everything or along an axis, with the type that follows from the arrays, and does not wait.</summary>
    public DeviceArray Reduce(Reduction reduction, string formula, Values values, MathOptions? options = null) =>
        DeviceArray.OfItsOwnType(Reduce(reduction, formula, new BoundValues(values), options), on.Context);

    /// <summary>Makes such a reduction with a given type.</summary>
    public DeviceArray<T> Reduce<T>(Reduction reduction, string formula, Values values, MathOptions? options = null) where T : unmanaged =>
        new(Reduce(reduction, formula, new BoundValues(values), (options ?? new()) with { Type = (ElementType)Element<T>.Code }), on.Context);

    /// <summary>Writes such a reduction to an array of any type. Over everything, any array of one element will do.</summary>
    public void Reduce(Reduction reduction, string formula, Values values, DeviceArray result, MathOptions? options = null)
    {
        var bound = new BoundValues(values);
        using NativeOptions settings = options?.ToNative() ?? default;
        Check(KernelApi.ReduceInto(on.StreamHandle, (int)reduction, formula, bound.Names, bound.Scalars, settings.Handle, result.Handle), on, bound, result);
    }

    /// <summary>The shape over which some shapes repeat.</summary>
    public static long[] BroadcastShapes(params long[][] shapes) => shapes.Aggregate(Array.Empty<long>(), (first, second) =>
    {
        long[] both = new long[Math.Max(first.Length, second.Length)];
        Check(RuntimeApi.BroadcastShapes(first, second, both));
        return both;
    });

    /// <summary>The values of each, repeated over the shape that they have together.</summary>
    public static ArrayExpression[] BroadcastArrays(params ArrayOperand[] arrays)
    {
        long[] shape = BroadcastShapes(Array.ConvertAll(arrays, array => array.Shape));
        return Array.ConvertAll(arrays, array => array.BroadcastTo(shape));
    }

    /// <summary>
    /// Each coordinate of the grid that some vectors span. The first runs across and the second down, as in a picture. With matrix
    /// indexing, the vectors lie along the axes in their order.
    /// </summary>
    public ArrayExpression[] Meshgrid(IReadOnlyList<ArrayOperand> vectors, bool matrixIndexing = false) =>
    [
        .. Enumerable.Range(0, vectors.Count).Select(which => new ArrayExpression(
            Create((out made) => KernelApi.Meshgrid(on.StreamHandle, Handles(vectors, []), which, matrixIndexing, out made)), on.Context)),
    ];

    /// <summary>Makes sums of products in Einstein's notation, as a result that converts to an array of its type with no copy.</summary>
    public ArrayExpression Einsum(string subscripts, params ArrayOperand[] arrays) =>
        ArrayExpression.Computed(Create((out made) => KernelApi.Einsum(on.StreamHandle, subscripts, Handles(arrays, []), 0, out made)), on.Context);

    /// <summary>Makes an array of the values of each, which must be of type T, in one pass if they have one shape.</summary>
    public DeviceArray<T>[] EvalAll<T>(params ArrayOperand[] values) where T : unmanaged
    {
        Array.ForEach(values, value => Element<T>.Expect(value.Type, "a value"));
        return Array.ConvertAll(EvalAll(values), array => (DeviceArray<T>)array);
    }

    /// <summary>Makes an array of the values of each, of any types, in one pass if they have one shape.</summary>
    public DeviceArray[] EvalAll(params ArrayOperand[] values)
    {
        DeviceArray[] arrays = Array.ConvertAll(values, on.AllocateLike);
        AssignAll(values, arrays);
        return arrays;
    }

    private nint Reduce(Reduction reduction, string formula, BoundValues bound, MathOptions? options)
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        return Create((out result) => KernelApi.Reduce(on.StreamHandle, (int)reduction, formula, bound.Names, bound.Scalars, settings.Handle, out result));
    }
}
