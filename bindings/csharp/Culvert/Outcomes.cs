using System.Collections;
using System.Runtime.CompilerServices;

namespace Culvert;

/// <summary>One of Culvert's results, which is made of arrays.</summary>
internal interface IHoldsArrays
{
    DeviceArray[] Arrays { get; }
}

/// <summary>Finds the resources in what a task has returned or thrown.</summary>
internal static class Outcomes
{
    /// <summary>It looks into Culvert's own results, and into tuples, arrays, lists and dictionaries.</summary>
    internal static List<DeviceResource> ResourcesIn(object? outcome)
    {
        List<DeviceResource> found = [];
        HashSet<object> seen = new(ReferenceEqualityComparer.Instance);
        Queue<IEnumerable> unread = new([new[] { outcome }]);
        while (unread.TryDequeue(out IEnumerable? items))
        {
            foreach (object? item in items)
            {
                if (item is DeviceResource resource && seen.Add(item))
                {
                    found.Add(resource);
                }
                else if (PartsOf(item) is { } parts && seen.Add(item!))
                {
                    unread.Enqueue(parts);
                }
            }
        }
        return found;
    }

    // A collection of numbers may be long, and holds nothing.
    private static IEnumerable? PartsOf(object? item) => item switch
    {
        IHoldsArrays result => result.Arrays,
        NotConvergedException failure => new[] { failure.LastIterate },
        Exception failure => new[] { failure.InnerException },
        ITuple tuple => Enumerable.Range(0, tuple.Length).Select(place => tuple[place]),
        IDictionary named => named.Values,
        IReadOnlyCollection<object?> items => items,
        IList { Count: > 0 } items and not Array { Rank: > 1 } when items[0] is ITuple => items,
        _ => null,
    };
}
