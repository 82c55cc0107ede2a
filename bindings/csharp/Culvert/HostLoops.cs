using System.Numerics;
using System.Runtime.CompilerServices;

namespace Culvert;

/// <summary>Each is a <see cref="HostLoop"/>. An index is an int or a long.</summary>
internal static class HostLoops
{
    internal static object? Items<TIndex>(HostLaunch launch, ref HostItem item, long end) where TIndex : IBinaryInteger<TIndex>
    {
        var body = (Action<TIndex>)launch.Body;
        for (long i = item.Number; i < end; item.Number = ++i)
        {
            body(TIndex.CreateTruncating(i));
        }
        return null;
    }

    internal static object? Grid(HostLaunch launch, ref HostItem item, long end)
    {
        long columns = launch.Count(0);
        for (long i = item.Number; i < end;)
        {
            int plane = (int)(i / columns / launch.Count(1));
            int row = (int)(i / columns % launch.Count(1));
            int column = (int)(i % columns);
            long stop = Math.Min(end, i + columns - column);
            for (var body = launch.Body as Action<int, int>; body is not null && i < stop; item.Number = ++i)
            {
                body(row, column++);
            }
            for (var body = launch.Body as Action<int, int, int>; body is not null && i < stop; item.Number = ++i)
            {
                body(plane, row, column++);
            }
            for (; i < stop; item.Number = ++i)
            {
                ((Action<WorkGroup>)launch.Body)(item.Group = new(launch.Plan.Axes, plane, row, column++, launch.Plan.GroupSize));
            }
        }
        return null;
    }

    /// <summary>Floats are added as doubles.</summary>
    internal static object? Sum<TIndex, T>(HostLaunch launch, ref HostItem item, long end)
        where TIndex : IBinaryInteger<TIndex> where T : unmanaged, IAdditionOperators<T, T, T>
    {
        var body = (Func<TIndex, T>)launch.Body;
        double wide = 0;
        T total = default;
        for (long i = item.Number; i < end; item.Number = ++i)
        {
            T term = body(TIndex.CreateTruncating(i));
            if (typeof(T) == typeof(float))
            {
                wide += Unsafe.BitCast<T, float>(term);
            }
            else
            {
                total += term;
            }
        }
        return typeof(T) == typeof(float) ? wide : total;
    }

    internal static object? Reduce<TIndex, T>(HostLaunch launch, ref HostItem item, long end) where TIndex : IBinaryInteger<TIndex>
    {
        var body = (Func<TIndex, T>)launch.Body;
        var combine = (Func<T, T, T>)launch.Combine!;
        T total = body(TIndex.CreateTruncating(item.Number));
        for (long i = ++item.Number; i < end; item.Number = ++i)
        {
            total = combine(total, body(TIndex.CreateTruncating(i)));
        }
        return total;
    }

    /// <summary>The launch's views end with its operands and its result.</summary>
    internal static object? Map<TLeft, TRight, TResult>(HostLaunch launch, ref HostItem item, long end)
        where TLeft : unmanaged where TRight : unmanaged where TResult : unmanaged
    {
        var ofOne = launch.Body as Func<TLeft, TResult>;
        var ofTwo = launch.Body as Func<TLeft, TRight, TResult>;
        var x = (DeviceView<TLeft>)launch.Views[ofOne is null ? ^3 : ^2]!;
        var y = (DeviceView<TRight>)launch.Views[^2]!;
        var z = (DeviceView<TResult>)launch.Views[^1]!;
        for (long i = item.Number; i < end; item.Number = ++i)
        {
            z[i] = ofOne is not null ? ofOne(x[i]) : ofTwo!(x[i], y[i]);
        }
        return null;
    }
}
