using Culvert.Flat;

namespace Culvert;

/// <summary>A way to factor a matrix.</summary>
public enum SolverMethod
{
    /// <summary>QR if the matrix is not square, Cholesky if it is Hermitian positive definite, and otherwise LU.</summary>
    Auto = SolverApi.CULVERT_METHOD_AUTO,

    /// <summary>For a symmetric or Hermitian positive definite matrix, with both triangles given.</summary>
    Cholesky = SolverApi.CULVERT_METHOD_CHOLESKY,

    /// <summary>For a square matrix, with row pivoting.</summary>
    Lu = SolverApi.CULVERT_METHOD_LU,

    /// <summary>For any shape of full rank: least squares if tall, the smallest solution if wide.</summary>
    Qr = SolverApi.CULVERT_METHOD_QR,
}
