using Culvert.Flat;

namespace Culvert;

/// <summary>Who will use managed memory.</summary>
public enum ManagedAttachment
{
    /// <summary>Any stream. New managed memory is attached so.</summary>
    Global = RuntimeApi.CULVERT_ATTACH_GLOBAL,

    /// <summary>The host.</summary>
    Host = RuntimeApi.CULVERT_ATTACH_HOST,

    /// <summary>Only the host and the stream that attaches it.</summary>
    Stream = RuntimeApi.CULVERT_ATTACH_STREAM,
}
