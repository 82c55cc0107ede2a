using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

public sealed partial class Blas
{
    /// <summary>
    /// Makes the product of two matrices. An operand with three axes is a batch along its first, and so is the result. A
    /// matrix, or a batch of one, serves every product of the other operand's batch.
    /// </summary>
    public DeviceArray<T> Gemm<T>(DeviceArray<T> a, DeviceArray<T> b, BlasOptions? options = null) where T : unmanaged =>
        NewGemm<T, T>(a, b, options);

    /// <summary>Sets c to alpha a b + beta c, for matrices or batches.</summary>
    public void Gemm<T>(T alpha, DeviceArray<T> a, DeviceArray<T> b, T beta, DeviceArray<T> c, BlasOptions? options = null) where T : unmanaged =>
        GemmInto(Element<T>.ToScalar(alpha), a, b, Element<T>.ToScalar(beta), c, options);

    /// <summary>Sets c to alpha a b + beta c, for matrices or batches, with device scalars.</summary>
    public void Gemm<T>(DeviceArray<T> alpha, DeviceArray<T> a, DeviceArray<T> b, DeviceArray<T> beta, DeviceArray<T> c, BlasOptions? options = null)
        where T : unmanaged => GemmInto(alpha.AsScalar, a, b, beta.AsScalar, c, options, alpha, beta);

    /// <summary>
    /// Sets each c[i] to alpha a[i] b[i] + beta c[i], for three lists of one length. The shapes may differ, but products
    /// that are all alike run as one batch. No output may overlap another array of the call.
    /// </summary>
    public void Gemm<T>(T alpha, IReadOnlyList<DeviceArray<T>> a, IReadOnlyList<DeviceArray<T>> b, T beta, IReadOnlyList<DeviceArray<T>> c,
        BlasOptions? options = null) where T : unmanaged => GemmLists(Element<T>.ToScalar(alpha), a, b, Element<T>.ToScalar(beta), c, options);

    /// <summary>Sets each c[i] to alpha a[i] b[i] + beta c[i], for three lists of one length, with device scalars.</summary>
    public void Gemm<T>(DeviceArray<T> alpha, IReadOnlyList<DeviceArray<T>> a, IReadOnlyList<DeviceArray<T>> b, DeviceArray<T> beta,
        IReadOnlyList<DeviceArray<T>> c, BlasOptions? options = null) where T : unmanaged =>
        GemmLists(alpha.AsScalar, a, b, beta.AsScalar, c, options, alpha, beta);

    /// <summary>Sets c to alpha a b + beta c, or alpha b a + beta c, where a is one triangle of a symmetric matrix.</summary>
    public void Symm<T>(ProductSide side, Triangle triangle, T alpha, DeviceArray<T> a, DeviceArray<T> b, T beta, DeviceArray<T> c)
        where T : unmanaged =>
        Check(BlasApi.Symm(on.StreamHandle, (int)side, (int)triangle, Element<T>.ToScalar(alpha), a.Handle, b.Handle,
            Element<T>.ToScalar(beta), 0, c.Handle), on, a, b, c);

    /// <summary>Sets c to alpha a b + beta c, or alpha b a + beta c, where a is one triangle of a symmetric matrix, with device scalars.</summary>
    public void Symm<T>(ProductSide side, Triangle triangle, DeviceArray<T> alpha, DeviceArray<T> a, DeviceArray<T> b, DeviceArray<T> beta,
        DeviceArray<T> c) where T : unmanaged =>
        Check(BlasApi.Symm(on.StreamHandle, (int)side, (int)triangle, alpha.AsScalar, a.Handle, b.Handle, beta.AsScalar, 0, c.Handle),
            on, alpha, a, b, beta, c);

    /// <summary>Sets c to alpha a b + beta c, or alpha b a + beta c, where a is one triangle of a Hermitian matrix.</summary>
    public void Hemm<T>(ProductSide side, Triangle triangle, T alpha, DeviceArray<T> a, DeviceArray<T> b, T beta, DeviceArray<T> c)
        where T : unmanaged =>
        Check(BlasApi.Hemm(on.StreamHandle, (int)side, (int)triangle, Element<T>.ToScalar(alpha), a.Handle, b.Handle,
            Element<T>.ToScalar(beta), 0, c.Handle), on, a, b, c);

    /// <summary>Sets c to alpha a b + beta c, or alpha b a + beta c, where a is one triangle of a Hermitian matrix, with device scalars.</summary>
    public void Hemm<T>(ProductSide side, Triangle triangle, DeviceArray<T> alpha, DeviceArray<T> a, DeviceArray<T> b, DeviceArray<T> beta,
        DeviceArray<T> c) where T : unmanaged =>
        Check(BlasApi.Hemm(on.StreamHandle, (int)side, (int)triangle, alpha.AsScalar, a.Handle, b.Handle, beta.AsScalar, 0, c.Handle),
            on, alpha, a, b, beta, c);

    /// <summary>Sets one triangle of c to alpha a aᵀ + beta c. For aᵀ a, transpose a.</summary>
    public void Syrk<T>(Triangle triangle, T alpha, DeviceArray<T> a, T beta, DeviceArray<T> c) where T : unmanaged =>
        Check(BlasApi.Syrk(on.StreamHandle, (int)triangle, Element<T>.ToScalar(alpha), a.Handle, Element<T>.ToScalar(beta), 0, c.Handle), on, a, c);

    /// <summary>Sets one triangle of c to alpha a aᵀ + beta c, with device scalars.</summary>
    public void Syrk<T>(Triangle triangle, DeviceArray<T> alpha, DeviceArray<T> a, DeviceArray<T> beta, DeviceArray<T> c) where T : unmanaged =>
        Check(BlasApi.Syrk(on.StreamHandle, (int)triangle, alpha.AsScalar, a.Handle, beta.AsScalar, 0, c.Handle), on, alpha, a, beta, c);

    /// <summary>Sets one triangle of c to alpha a aᴴ + beta c. The coefficients are real, and the diagonal becomes real.</summary>
    public void Herk<T>(Triangle triangle, double alpha, DeviceArray<T> a, double beta, DeviceArray<T> c) where T : unmanaged =>
        Check(BlasApi.Herk(on.StreamHandle, (int)triangle, Scalar.OfReal(alpha), a.Handle, Scalar.OfReal(beta), 0, c.Handle), on, a, c);

    /// <summary>Sets one triangle of c to alpha a aᴴ + beta c, with device scalars.</summary>
    public void Herk<T>(Triangle triangle, DeviceArray alpha, DeviceArray<T> a, DeviceArray beta, DeviceArray<T> c) where T : unmanaged =>
        Check(BlasApi.Herk(on.StreamHandle, (int)triangle, alpha.AsScalar, a.Handle, beta.AsScalar, 0, c.Handle), on, alpha, a, beta, c);

    /// <summary>Replaces the matrix b by alpha a b, or alpha b a, where a is triangular.</summary>
    public void Trmm<T>(ProductSide side, Triangle triangle, T alpha, DeviceArray<T> a, DeviceArray<T> b) where T : unmanaged =>
        Check(BlasApi.Trmm(on.StreamHandle, (int)side, (int)triangle, Element<T>.ToScalar(alpha), a.Handle, 0, b.Handle), on, a, b);

    /// <summary>Replaces the matrix b by alpha a b, or alpha b a, where a is triangular, with a device scalar.</summary>
    public void Trmm<T>(ProductSide side, Triangle triangle, DeviceArray<T> alpha, DeviceArray<T> a, DeviceArray<T> b) where T : unmanaged =>
        Check(BlasApi.Trmm(on.StreamHandle, (int)side, (int)triangle, alpha.AsScalar, a.Handle, 0, b.Handle), on, alpha, a, b);

    /// <summary>Replaces the matrix b by alpha a⁻¹ b, or alpha b a⁻¹, where a is triangular. By default it waits to check the diagonal.</summary>
    public void Trsm<T>(ProductSide side, Triangle triangle, T alpha, DeviceArray<T> a, DeviceArray<T> b, BlasOptions? options = null)
        where T : unmanaged => Trsm(side, triangle, Element<T>.ToScalar(alpha), a, b, options, null);

    /// <summary>Replaces the matrix b by alpha a⁻¹ b, or alpha b a⁻¹, where a is triangular, with a device scalar.</summary>
    public void Trsm<T>(ProductSide side, Triangle triangle, DeviceArray<T> alpha, DeviceArray<T> a, DeviceArray<T> b, BlasOptions? options = null)
        where T : unmanaged => Trsm(side, triangle, alpha.AsScalar, a, b, options, alpha);

    /// <summary>Makes alpha a + beta b, for two arrays of one shape.</summary>
    public DeviceArray<T> Geam<T>(T alpha, DeviceArray<T> a, T beta, DeviceArray<T> b) where T : unmanaged =>
        on.NewArray<T>((out c) => BlasApi.Geam(on.StreamHandle, Element<T>.ToScalar(alpha), a.Handle, Element<T>.ToScalar(beta), b.Handle, out c));

    /// <summary>Makes alpha a + beta b, for two arrays of one shape, with device scalars.</summary>
    public DeviceArray<T> Geam<T>(DeviceArray<T> alpha, DeviceArray<T> a, DeviceArray<T> beta, DeviceArray<T> b) where T : unmanaged =>
        on.NewArray<T>((out c) => BlasApi.Geam(on.StreamHandle, alpha.AsScalar, a.Handle, beta.AsScalar, b.Handle, out c));

    /// <summary>Sets c to alpha a + beta b.</summary>
    public void Geam<T>(T alpha, DeviceArray<T> a, T beta, DeviceArray<T> b, DeviceArray<T> c) where T : unmanaged =>
        Check(BlasApi.GeamInto(on.StreamHandle, Element<T>.ToScalar(alpha), a.Handle, Element<T>.ToScalar(beta), b.Handle, c.Handle), on, a, b, c);

    /// <summary>Sets c to alpha a + beta b, with device scalars.</summary>
    public void Geam<T>(DeviceArray<T> alpha, DeviceArray<T> a, DeviceArray<T> beta, DeviceArray<T> b, DeviceArray<T> c) where T : unmanaged =>
        Check(BlasApi.GeamInto(on.StreamHandle, alpha.AsScalar, a.Handle, beta.AsScalar, b.Handle, c.Handle), on, alpha, a, beta, b, c);

    private static ReadOnlySpan<nint> Handles(IReadOnlyList<DeviceArray> arrays, Span<nint> room)
    {
        Span<nint> handles = arrays.Count <= room.Length ? room[..arrays.Count] : new nint[arrays.Count];
        for (int i = 0; i < handles.Length; i++)
        {
            handles[i] = arrays[i].Handle;
        }
        return handles;
    }

    private DeviceArray<T> NewGemm<TInput, T>(DeviceArray<TInput> a, DeviceArray<TInput> b, BlasOptions? options)
        where TInput : unmanaged
        where T : unmanaged
    {
        Element<T>.Expect(Element<TInput>.SumType, "the product");
        using NativeOptions settings = options?.ToNative() ?? default;
        return on.NewArray<T>((out c) => BlasApi.Gemm(on.StreamHandle, a.Handle, b.Handle, settings.Handle, out c));
    }

    private void GemmInto(Scalar alpha, DeviceArray a, DeviceArray b, Scalar beta, DeviceArray c, BlasOptions? options,
        DeviceArray? alphaHolder = null, DeviceArray? betaHolder = null)
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        Check(BlasApi.GemmInto(on.StreamHandle, alpha, a.Handle, b.Handle, beta, settings.Handle, c.Handle), on, a, b, c, alphaHolder, betaHolder);
    }

    private void GemmLists(Scalar alpha, IReadOnlyList<DeviceArray> a, IReadOnlyList<DeviceArray> b, Scalar beta, IReadOnlyList<DeviceArray> c,
        BlasOptions? options, DeviceArray? alphaHolder = null, DeviceArray? betaHolder = null)
    {
        const int Room = 128;
        using NativeOptions settings = options?.ToNative() ?? default;
        int status = BlasApi.GemmLists(on.StreamHandle, alpha, Handles(a, stackalloc nint[Room]), Handles(b, stackalloc nint[Room]), beta,
            settings.Handle, Handles(c, stackalloc nint[Room]));
        Check(status, on, a, b, c, alphaHolder, betaHolder);
    }

    private void Trsm(ProductSide side, Triangle triangle, Scalar alpha, DeviceArray a, DeviceArray b, BlasOptions? options, DeviceArray? holder)
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        Check(BlasApi.Trsm(on.StreamHandle, (int)side, (int)triangle, alpha, a.Handle, settings.Handle, b.Handle), on, a, b, holder);
    }
}
