namespace Culvert;

/// <summary>The scopes that an async flow has opened. It holds them weakly, so a forgotten one is still collected.</summary>
internal static class Scopes
{
    private static readonly AsyncLocal<Link?> Innermost = new();

    internal static DeviceContext Enter(DeviceContext scope)
    {
        Link? outer = Innermost.Value;
        while (outer is { Open: null })
        {
            outer = outer.Outer;
        }
        // Scopes may close in any order, so all are looked at whenever their number has doubled.
        Innermost.Value = outer is { Room: 0 } ? Swept(scope, outer) : new(new(scope), outer, outer?.Room - 1 ?? Link.LeastRoom);
        return scope;
    }

    /// <summary>The innermost open scope on a context's device, or else that context.</summary>
    internal static DeviceContext InnermostFor(DeviceContext context)
    {
        for (Link? link = Innermost.Value; link is not null; link = link.Outer)
        {
            if (link.Open is { } scope && scope.DeviceHandle == context.DeviceHandle)
            {
                return scope;
            }
        }
        return context;
    }

    private static Link Swept(DeviceContext scope, Link? outer)
    {
        Stack<WeakReference<DeviceContext>> open = new([new(scope)]);
        for (; outer is not null; outer = outer.Outer)
        {
            if (outer.Open is not null)
            {
                open.Push(outer.Scope);
            }
        }
        return open.Aggregate((Link?)null, (before, next) => new(next, before, open.Count + Link.LeastRoom))!;
    }

    /// <summary>Room is how many more may follow before the next sweep.</summary>
    private sealed record Link(WeakReference<DeviceContext> Scope, Link? Outer, int Room)
    {
        internal const int LeastRoom = 8;

        internal DeviceContext? Open => Scope.TryGetTarget(out DeviceContext? scope) && scope.IsOpen ? scope : null;
    }
}
