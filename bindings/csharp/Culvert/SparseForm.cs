using Culvert.Flat;

namespace Culvert;

/// <summary>How a sparse matrix enters a product or a solve.</summary>
public enum SparseForm
{
    /// <summary>As it is.</summary>
    Plain = SparseApi.CULVERT_FORM_PLAIN,

    /// <summary>Transposed.</summary>
    Transposed = SparseApi.CULVERT_FORM_TRANSPOSED,

    /// <summary>Conjugated.</summary>
    Conjugated = SparseApi.CULVERT_FORM_CONJUGATED,

    /// <summary>Transposed and conjugated.</summary>
    Adjoint = SparseApi.CULVERT_FORM_ADJOINT,
}
