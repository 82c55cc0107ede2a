using Culvert.Flat;

namespace Culvert.Il;

/// <summary>The <c>throw</c> statements of one lambda. A device reports one by a number that is the same for all lambdas.</summary>
internal sealed class ThrowSites
{
    /// <summary>Held weakly, so that a lambda's assembly can be unloaded.</summary>
    private static readonly List<WeakReference<Func<Exception?>>> All = [];

    private readonly List<Func<Exception?>> own = [];

    /// <summary>What the statement with that number throws, or null if that cannot be made.</summary>
    internal static Exception? ThrownBy(int number)
    {
        Func<Exception?>? make = null;
        lock (All)
        {
            All.ElementAtOrDefault(number - KernelApi.CULVERT_FAULT_FIRST_THROW)?.TryGetTarget(out make);
        }
        return make?.Invoke();
    }

    internal int Add(Func<Exception?> make)
    {
        own.Add(make);
        lock (All)
        {
            All.Add(new(make));
            return KernelApi.CULVERT_FAULT_FIRST_THROW + All.Count - 1;
        }
    }
}
