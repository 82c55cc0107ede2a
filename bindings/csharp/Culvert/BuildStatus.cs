using Culvert.Flat;

namespace Culvert;

/// <summary>How a program's last build went.</summary>
public enum BuildStatus
{
    /// <summary>It has not been built.</summary>
    None = KernelApi.CULVERT_BUILD_STATUS_NONE,

    /// <summary>It succeeded.</summary>
    Succeeded = KernelApi.CULVERT_BUILD_STATUS_SUCCEEDED,

    /// <summary>It failed, and the log says why.</summary>
    Failed = KernelApi.CULVERT_BUILD_STATUS_FAILED,
}
