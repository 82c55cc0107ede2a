using Culvert.Flat;

namespace Culvert;

/// <summary>One of Culvert's libraries.</summary>
public enum CulvertLibrary
{
    /// <summary>Devices, contexts, streams and arrays.</summary>
    Runtime = RuntimeApi.CULVERT_LIBRARY_RUNTIME,

    /// <summary>Vector and matrix arithmetic.</summary>
    Blas = RuntimeApi.CULVERT_LIBRARY_BLAS,

    /// <summary>Factorizations and solves.</summary>
    Solver = RuntimeApi.CULVERT_LIBRARY_SOLVER,

    /// <summary>Sparse matrices.</summary>
    Sparse = RuntimeApi.CULVERT_LIBRARY_SPARSE,

    /// <summary>Random numbers.</summary>
    Random = RuntimeApi.CULVERT_LIBRARY_RANDOM,

    /// <summary>Neural-network layers.</summary>
    Dnn = RuntimeApi.CULVERT_LIBRARY_DNN,

    /// <summary>Users' kernels.</summary>
    Kernel = RuntimeApi.CULVERT_LIBRARY_KERNEL,

    /// <summary>Files.</summary>
    IO = RuntimeApi.CULVERT_LIBRARY_IO,
}
