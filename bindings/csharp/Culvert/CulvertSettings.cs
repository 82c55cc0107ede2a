using Culvert.Flat;

namespace Culvert;

/// <summary>Settings of the whole process. Each starts as a variable of the environment says, and may change at any time.</summary>
public static class CulvertSettings
{
    /// <summary>
    /// The budget of CPU threads that Culvert's workers, OpenBLAS and oneDNN share, from 1 to 1,024. It starts as
    /// <c>CULVERT_THREADS</c>, or else as the cores that the process may use within its container's quota, and 0 restores that.
    /// </summary>
    public static int ThreadBudget
    {
        get => Calls.Get<int>(RuntimeApi.ThreadBudgetGet);
        set => Calls.Check(RuntimeApi.ThreadBudgetSet(value));
    }

    /// <summary>
    /// Whether each new object keeps the place in the program that made it. <see cref="DeviceContext.DescribeLive"/> and
    /// <see cref="DeviceOutOfMemoryException"/> then name the places that hold the most. It starts as
    /// <c>CULVERT_CALL_SITES</c>, and costs some tens of microseconds for each object.
    /// </summary>
    public static bool KeepsCallSites
    {
        get => RuntimeApi.CallSitesGet();
        set
        {
            RuntimeApi.CallSitesSet(value);
            CallSites.AreKept = value;
        }
    }
}
