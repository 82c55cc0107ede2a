using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

// C# 12 has no params of spans, so each usual number of axes has indexers of its own.
public sealed partial class DeviceArray<T>
{
    /// <summary>One element, on its context's stream. Reading waits.</summary>
    public T this[params ReadOnlySpan<long> index]
    {
        get => Read(index);
        set => Write(index, value);
    }

    /// <summary>One element. Reading waits.</summary>
    public T this[long index]
    {
        get => Read([index]);
        set => Write([index], value);
    }

    /// <summary>One element. Reading waits.</summary>
    public T this[long first, long second]
    {
        get => Read([first, second]);
        set => Write([first, second], value);
    }

    /// <summary>One element. Reading waits.</summary>
    public T this[long first, long second, long third]
    {
        get => Read([first, second, third]);
        set => Write([first, second, third], value);
    }

    /// <summary>One element. Reading waits.</summary>
    public T this[long first, long second, long third, long fourth]
    {
        get => Read([first, second, third, fourth]);
        set => Write([first, second, third, fourth], value);
    }

    /// <summary>A view of a part of the first axis. Setting it writes those elements.</summary>
    public DeviceArray<T> this[Subscript first]
    {
        get => Part([first]);
        set => Write([first], value);
    }

    /// <summary>A view of a part of the first two axes. Setting it writes those elements.</summary>
    public DeviceArray<T> this[Subscript first, Subscript second]
    {
        get => Part([first, second]);
        set => Write([first, second], value);
    }

    /// <summary>A view of a part of the first three axes. Setting it writes those elements.</summary>
    public DeviceArray<T> this[Subscript first, Subscript second, Subscript third]
    {
        get => Part([first, second, third]);
        set => Write([first, second, third], value);
    }

    /// <summary>A view of a part of the first four axes. Setting it writes those elements.</summary>
    public DeviceArray<T> this[Subscript first, Subscript second, Subscript third, Subscript fourth]
    {
        get => Part([first, second, third, fourth]);
        set => Write([first, second, third, fourth], value);
    }

    /// <summary>A copy of the elements or slices where a mask is true. It waits. <see cref="DeviceArray.AssignWhere"/> writes them.</summary>
    public DeviceArray<T> this[ArrayOperand mask] => Select(mask);

    /// <summary>Views a part of each of the first axes, however many.</summary>
    public DeviceArray<T> Part(params Subscript[] parts)
    {
        long[] ranges = [.. parts.SelectMany(part => new[] { part.Start, part.Stop, part.Step })];
        return View((out view) => RuntimeApi.ArraySubscript(Handle, ranges, out view));
    }

    private T Read(ReadOnlySpan<long> index)
    {
        Check(RuntimeApi.ArrayGet(Context.StreamHandle, Handle, index, out Scalar value), this);
        return Element<T>.FromScalar(value);
    }

    private void Write(ReadOnlySpan<long> index, T value) =>
        Check(RuntimeApi.ArraySet(Context.StreamHandle, Element<T>.ToScalar(value), index, Handle), this);

    private void Write(Subscript[] parts, DeviceArray<T> values)
    {
        using DeviceArray<T> part = Part(parts);
        part.Assign(values);
    }
}
