namespace Culvert.Tests;

internal sealed class FileTests : OnDevice
{
    public void PathsAndOptionsReachTheFile()
    {
        string path = Temporary("größe 😀.mtx");
        Gpu.WriteDense(Gpu.Upload<double>([1, 2, 2, 3], 2, 2), path, new() { Field = MarketField.Integer, Symmetry = MarketSymmetry.Symmetric });
        Equal("%%MatrixMarket matrix array integer symmetric\n2 2\n1\n2\n3\n", File.ReadAllText(path));
        Gpu.WriteSparse(Gpu.ReadSparse(path), path);
        Same([1, 2, 2, 3], Gpu.ReadDense<float>(path).ToArray());
        Same([1, 2, 2, 3], ((DeviceArray<double>)Gpu.ReadDense(path)).ToArray());
    }

    public void ABadFileGivesItsNameAndLine()
    {
        string path = Temporary("😀.mtx");
        File.WriteAllText(path, "%%MatrixMarket matrix array real general\n1 1\n1,5\n");
        Equal(3, Throws<BadFileException>("😀.mtx, line 3", () => Gpu.ReadSparse(path)).Position);
        Equal(ErrorStatus.IOError, Throws<BadFileException>("No such file", () => Gpu.ReadDense<float>(Temporary("absent"))).Status);
        Throws<ArgumentException>("NUL", () => Gpu.ReadSparse(path + "\0.gz"));
    }
}
