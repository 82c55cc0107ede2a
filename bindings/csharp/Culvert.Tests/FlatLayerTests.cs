using Culvert.Flat;

namespace Culvert.Tests;

internal sealed class FlatLayerTests : OnDevice
{
    public void EachLibraryHasItsOwnSwitchAndTheObjectLayerAlwaysThrows()
    {
        Throws<CulvertException>("x is null", () => BlasApi.Scal(Gpu.StreamHandle, Scalar.OfReal(2), 0));
        BlasApi.ExceptionsEnabled = false;
        try
        {
            Equal(RuntimeApi.CULVERT_INVALID_HANDLE, BlasApi.Scal(Gpu.StreamHandle, Scalar.OfReal(2), 0));
            Equal(CulvertLibrary.Blas, CulvertException.LastError().Library);
            True(SparseApi.ExceptionsEnabled);
            Throws<CulvertException>("matrix is null", () => SparseApi.Close(0));
            Refused("int32", () => Gpu.Blas.Scal(2, Gpu.Zeros<int>(1)));
        }
        finally
        {
            BlasApi.ExceptionsEnabled = true;
        }
    }

    public void TheErrorHandlerIsCalledAndItsExceptionIsContained()
    {
        var seen = new List<int>();
        RuntimeApi.ErrorSetHandler(status =>
        {
            seen.Add(status);
            throw new InvalidOperationException("from the handler");
        });
        Refused("id is null", () => RuntimeApi.DeviceFind(null, out _));
        RuntimeApi.ErrorSetHandler(null);
        Refused("names no norm", () => Gpu.Blas.Norm(Gpu.Ones<float>(1), (NormKind)99));
        Same([RuntimeApi.CULVERT_INVALID_ARGUMENT], seen);
    }
}
