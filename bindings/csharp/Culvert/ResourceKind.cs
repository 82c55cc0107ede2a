using Culvert.Flat;

namespace Culvert;

/// <summary>A kind of object that a context owns.</summary>
public enum ResourceKind
{
    /// <summary>Every kind.</summary>
    Any = RuntimeApi.CULVERT_KIND_ANY,

    /// <summary>Scopes.</summary>
    Context = RuntimeApi.CULVERT_KIND_CONTEXT,

    /// <summary>Streams, apart from the context's own.</summary>
    Stream = RuntimeApi.CULVERT_KIND_STREAM,

    /// <summary>Arrays, apart from views.</summary>
    Array = RuntimeApi.CULVERT_KIND_ARRAY,

    /// <summary>Sparse matrices.</summary>
    Sparse = RuntimeApi.CULVERT_KIND_SPARSE,

    /// <summary>Factorizations.</summary>
    Factorization = RuntimeApi.CULVERT_KIND_FACTORIZATION,

    /// <summary>Events.</summary>
    Event = RuntimeApi.CULVERT_KIND_EVENT,

    /// <summary>Graphs.</summary>
    Graph = RuntimeApi.CULVERT_KIND_GRAPH,

    /// <summary>Preconditioners.</summary>
    Preconditioner = RuntimeApi.CULVERT_KIND_PRECONDITIONER,

    /// <summary>Generators of random numbers.</summary>
    Random = RuntimeApi.CULVERT_KIND_RANDOM,

    /// <summary>Programs, which own their kernels.</summary>
    Program = RuntimeApi.CULVERT_KIND_PROGRAM,
}
