// Makes a raw CUDA call, before anything else has loaded libculvert.
Culvert.Cuda.CudaDriver.cuDriverGetVersion(out int version);
System.Console.WriteLine($"driver {version}");
