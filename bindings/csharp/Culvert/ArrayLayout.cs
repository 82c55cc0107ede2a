using Culvert.Flat;

namespace Culvert;

/// <summary>How a new array's elements lie in memory.</summary>
public enum ArrayLayout
{
    /// <summary>The last axis is contiguous.</summary>
    RowMajor = RuntimeApi.CULVERT_LAYOUT_ROW_MAJOR,

    /// <summary>The first axis is contiguous.</summary>
    ColumnMajor = RuntimeApi.CULVERT_LAYOUT_COLUMN_MAJOR,

    /// <summary>Row-major, with each row padded to a multiple of 512 bytes.</summary>
    Pitched = RuntimeApi.CULVERT_LAYOUT_PITCHED,
}
