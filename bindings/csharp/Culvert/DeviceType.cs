using Culvert.Flat;

namespace Culvert;

/// <summary>A kind of device.</summary>
public enum DeviceType
{
    /// <summary>None of the kinds below.</summary>
    Other = RuntimeApi.CULVERT_DEVICE_TYPE_OTHER,

    /// <summary>The host's processor.</summary>
    Cpu = RuntimeApi.CULVERT_DEVICE_TYPE_CPU,

    /// <summary>A graphics processor.</summary>
    Gpu = RuntimeApi.CULVERT_DEVICE_TYPE_GPU,

    /// <summary>A dedicated accelerator.</summary>
    Accelerator = RuntimeApi.CULVERT_DEVICE_TYPE_ACCELERATOR,
}
