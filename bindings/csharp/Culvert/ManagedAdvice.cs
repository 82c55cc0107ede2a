using Culvert.Flat;

namespace Culvert;

/// <summary>How managed memory will be used.</summary>
public enum ManagedAdvice
{
    /// <summary>It is mostly read, so each processor may keep a copy. The device is ignored.</summary>
    ReadMostly = RuntimeApi.CULVERT_ADVISE_READ_MOSTLY,

    /// <summary>It should stay on the device.</summary>
    PreferredLocation = RuntimeApi.CULVERT_ADVISE_PREFERRED_LOCATION,

    /// <summary>The device should be able to reach it wherever it is.</summary>
    AccessedBy = RuntimeApi.CULVERT_ADVISE_ACCESSED_BY,
}
