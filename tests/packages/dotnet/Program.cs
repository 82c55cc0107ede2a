// Solves a system, which needs OpenBLAS, convolves, which needs oneDNN, and then shows what the process has loaded.
using Culvert;

using var cpu = DeviceContext.Open(Device.Find("cpu"));
DeviceArray<float> a = cpu.Upload<float>([4, 1, 0, 1, 4, 1, 0, 1, 4], 3, 3);
DeviceArray<float> x = cpu.Solver.Solve(a, cpu.Upload<float>([6, 12, 14]));
DeviceArray<float> y = cpu.Dnn.Convolution(x.Reshape(1, 1, 3), cpu.Ones<float>(1, 1, 3), null);
float[] solution = x.ToArray();
float squares = await cpu.Blas.DotAsync(x, x);
Console.WriteLine($"x = {solution[0]:F3} {solution[1]:F3} {solution[2]:F3}, sum = {y.ToArray()[0]:F3}, squares = {squares:F3}");
Console.Write(File.ReadAllText("/proc/self/maps"));
