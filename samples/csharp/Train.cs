namespace Culvert.Samples;

/// <summary>Trains a small convolutional network on MNIST's digits, or on shapes that it draws.</summary>
internal static class Train
{
    private const int Batch = 32;

    internal static int Run(string[] args)
    {
        string? mnist = null;
        int steps = 500;
        foreach (string arg in args)
        {
            switch (arg.Split('=', 2))
            {
                case ["--mnist", [_, ..] folder]: mnist = folder; break;
                case ["--steps", var text] when int.TryParse(text, out steps) && steps is > 0 and < 1_000_000_000: break;
                default: return Usage.Show($"cannot use {arg}", "train [--mnist=DIR] [--steps=500]");
            }
        }

        using var gpu = DeviceContext.Open();
        DeviceRandom generator = gpu.Random.Create(1234);
        (Examples training, Examples heldOut) = mnist is null ? Split(Shapes.Draw(gpu, generator, 5000)) : Read(mnist);
        Console.WriteLine($"device: {gpu.Device}\ntraining on: {training.Count} examples");
        var network = new SmallNetwork(gpu, generator);
        DeviceArray<int> chosen = gpu.Allocate<int>(Batch);
        List<double> losses = [];
        for (int step = 1; step <= steps; step++)
        {
            gpu.Random.Integers(generator, 0, training.Count - 1, chosen);
            losses.Add(network.Learn(training, chosen.ToArray(), 0.04 * (steps - step + 1) / steps));
            if (step % 50 == 0 || step == steps)
            {
                Console.WriteLine($"step {step} of {steps}: loss {losses.Average():F4}");
                losses.Clear();
            }
        }
        int correct = heldOut.Correct(network.Classify);
        Console.WriteLine($"accuracy: {100.0 * correct / heldOut.Count:F2}% ({correct} of {heldOut.Count} examples that it did not train on)");
        return 0;
    }

    private static (Examples Training, Examples HeldOut) Read(string folder)
    {
        bool training = Mnist.Has(folder, "train");
        Examples examples = Mnist.Read(folder, training ? "train" : "t10k");
        return training && Mnist.Has(folder, "t10k") ? (examples, Mnist.Read(folder, "t10k"))
            : examples.Count >= 5 ? Split(examples)
            : throw InputFile.Bad(folder, "needs at least 5 images, so that a fifth can be held out");
    }

    /// <summary>Holds out the first fifth.</summary>
    private static (Examples Training, Examples HeldOut) Split(Examples all) => (all.Range(all.Count / 5, all.Count), all.Range(0, all.Count / 5));
}
