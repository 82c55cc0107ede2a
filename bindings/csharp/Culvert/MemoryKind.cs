using Culvert.Flat;

namespace Culvert;

/// <summary>Where an array's memory is.</summary>
public enum MemoryKind
{
    /// <summary>The device's own, from its pool.</summary>
    Device = RuntimeApi.CULVERT_MEMORY_DEVICE,

    /// <summary>Page-locked host memory, which the device uses in place.</summary>
    Mapped = RuntimeApi.CULVERT_MEMORY_MAPPED,

    /// <summary>Memory that migrates to whichever processor touches it.</summary>
    Managed = RuntimeApi.CULVERT_MEMORY_MANAGED,

    /// <summary>Another library's. It cannot be allocated.</summary>
    Borrowed = RuntimeApi.CULVERT_MEMORY_BORROWED,
}
