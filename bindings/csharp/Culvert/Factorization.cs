using System.Numerics;
using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

/// <summary>A factored matrix, to solve with again and again. It does not need the matrix to stay open or unchanged.</summary>
public sealed class Factorization : DeviceResource
{
    internal Factorization(nint handle, DeviceContext owner) : base(handle, owner) { }

    /// <summary>The device whose arrays it solves with.</summary>
    public Device Device => Device.From((out device) => SolverApi.FactorizationDevice(Handle, out device));

    /// <summary>The device that did the arithmetic. QR with pivoting always runs on the CPU.</summary>
    public Device RanOn => Device.From((out device) => SolverApi.FactorizationRanOn(Handle, out device));

    /// <summary>The matrix's element type.</summary>
    public ElementType Type => (ElementType)Property(SolverApi.CULVERT_FACTORIZATION_TYPE);

    /// <summary>The matrix's rows.</summary>
    public long Rows => Property(SolverApi.CULVERT_FACTORIZATION_ROWS);

    /// <summary>The matrix's columns.</summary>
    public long Columns => Property(SolverApi.CULVERT_FACTORIZATION_COLUMNS);

    /// <summary>The numbers stored in the factors.</summary>
    public long Entries => Property(SolverApi.CULVERT_FACTORIZATION_ENTRIES);

    /// <summary>How often a sparse pattern has been ordered and analysed for it. Refactoring seldom adds one.</summary>
    public long Analyses => Property(SolverApi.CULVERT_FACTORIZATION_ANALYSES);

    /// <summary>The method that was used, never the automatic one.</summary>
    public SolverMethod Method => (SolverMethod)Property(SolverApi.CULVERT_FACTORIZATION_METHOD);

    /// <summary>Why that method was used.</summary>
    public string Reason => Get<string>((out text) => SolverApi.FactorizationReason(Handle, out text));

    /// <summary>The ordering that was used, never the automatic one.</summary>
    public SparseOrdering Ordering => (SparseOrdering)Property(SolverApi.CULVERT_FACTORIZATION_ORDERING);

    /// <summary>The estimated reciprocal condition, in the 1-norm, of the scaled matrix.</summary>
    public double ReciprocalCondition => Get<double>((out value) => SolverApi.FactorizationReciprocalCondition(Handle, out value));

    /// <summary>The signs of the eigenvalues of a real symmetric or a Hermitian matrix, whose method was Cholesky or LDL.</summary>
    public Inertia Inertia()
    {
        Check(SolverApi.FactorizationInertia(Handle, out long positive, out long negative), this);
        return new(positive, negative);
    }

    /// <summary>The determinant of a square matrix, as a sign and a logarithm. It waits.</summary>
    public LogDeterminant LogDeterminant()
    {
        Check(SolverApi.FactorizationLogDeterminant(Handle, out Scalar sign, out double logarithm), this);
        return new(Element<Complex>.FromScalar(sign), logarithm);
    }

    private long Property(int key) => Get<long>((out value) => SolverApi.FactorizationInteger(Handle, key, out value));
}
