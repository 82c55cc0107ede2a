using System.Runtime.CompilerServices;
using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

/// <summary>
/// Values whose type is known only at run time. Element-wise work has not run yet, and runs as one kernel when it is
/// converted to a <see cref="DeviceArray{T}"/>, assigned or reduced. It stands for the values that its arrays had when it
/// was built, and is refused once Culvert has written to one of them. Any other result is already queued, and converts
/// with no copy.
/// </summary>
public sealed class ArrayExpression : ArrayOperand
{
    internal ArrayExpression(nint handle, DeviceContext owner) : base(handle, owner) { }

    /// <summary>Whether its handle is that of an array.</summary>
    internal bool IsComputed { get; private init; }

    /// <summary>The elements or slices where a mask is true. It waits.</summary>
    [IndexerName("At")]
    public ArrayExpression this[ArrayOperand mask] => Select(mask);

    /// <summary>Applies a function to arrays, expressions and numbers, of which one at least is no number.</summary>
    public static ArrayExpression Of(ElementFunction function, params KernelArgument[] operands)
    {
        DeviceContext on = Array.Find(operands, operand => operand.Holder is ArrayOperand).Holder is ArrayOperand first
            ? first.Worker
            : throw new ArgumentException("no operand is an array or an expression", nameof(operands));
        return new(
            Create((out made) => KernelApi.Apply(on.StreamHandle, (int)function, Array.ConvertAll(operands, operand => operand.Scalar), out made)), on);
    }

    /// <summary>Waits for the only element, which is real. An integer that a double cannot hold exactly is refused.</summary>
    public double Item() => Item<double>();

    /// <summary>Gives the values as an array of their own type, which the caller names.</summary>
    /// <exception cref="InvalidCastException">If they have another type.</exception>
    public DeviceArray<T> Eval<T>() where T : unmanaged
    {
        if ((int)Type != Element<T>.Code)
        {
            throw new InvalidCastException(
                $"the values are {Type}, not {(ElementType)Element<T>.Code}; convert them with Cast<{typeof(T).Name}>()");
        }
        if (IsComputed)
        {
            return new(this);
        }
        DeviceContext on = Worker;
        return new(Evaluate(on), on);
    }

    internal static ArrayExpression Computed(nint handle, DeviceContext owner) => new(handle, owner) { IsComputed = true };
}
