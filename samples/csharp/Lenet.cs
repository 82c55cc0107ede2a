namespace Culvert.Samples;

/// <summary>Reads handwritten digits with a trained LeNet.</summary>
internal static class Lenet
{
    private const string Form = """
        lenet --weights=DIR [--algorithm=auto|gemm|fft|winograd|direct] [--mnist=DIR] [IMAGE.pgm...]
        The weights are NVIDIA's, and cannot come with Culvert. DIR is mnistCUDNN/data in NVIDIA's cuDNN samples.
        With no image and no --mnist, the three images in that folder are read.
        """;

    internal static int Run(string[] args)
    {
        string? weights = null, mnist = null;
        ConvolutionAlgorithm? algorithm = null;
        List<string> images = [];
        foreach (string arg in args)
        {
            switch (arg.Split('=', 2))
            {
                case ["--weights", [_, ..] folder]: weights = folder; break;
                case ["--mnist", [_, ..] folder]: mnist = folder; break;
                case ["--algorithm", ("auto" or "gemm" or "fft" or "winograd" or "direct") and var name]:
                    algorithm = Enum.Parse<ConvolutionAlgorithm>(name, ignoreCase: true);
                    break;
                case [['-', ..], ..]: return Usage.Show($"cannot use {arg}", Form);
                default: images.Add(arg); break;
            }
        }
        if (weights is null)
        {
            return Usage.Show("cannot use lenet without --weights", Form);
        }
        if (images is [] && mnist is null)
        {
            images = [$"{weights}/one_28x28.pgm", $"{weights}/three_28x28.pgm", $"{weights}/five_28x28.pgm"];
        }

        using var gpu = DeviceContext.Open();
        var network = new LenetNetwork(gpu, weights, new ConvolutionOptions { Algorithm = algorithm });
        foreach (string image in images)
        {
            float[] probabilities = network.Classify(Pgm.Read(image));
            Console.WriteLine($"{image}: {Examples.Likeliest(probabilities)[0]}\n  {string.Join(' ', probabilities.Select(p => $"{p:F7}"))}");
        }
        if (mnist is not null)
        {
            Examples set = Mnist.Read(mnist, "t10k");
            Console.WriteLine($"correct: {set.Correct(network.Classify)} of {set.Count}");
        }
        if (algorithm is not null)
        {
            string kind = Dnn.LastAlgorithm(ConvolutionPass.Forward).ToString().ToLowerInvariant();
            Console.WriteLine($"algorithm: {kind} ({Dnn.LastAlgorithmName(ConvolutionPass.Forward)})");
        }
        return 0;
    }
}
