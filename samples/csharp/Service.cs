using System.Globalization;
using System.Net;
using System.Runtime.InteropServices;
using System.Text;

namespace Culvert.Samples;

/// <summary>A web service for nearest-neighbour search, with a warm-up, a health check, metrics and a clean shutdown.</summary>
internal sealed class Service(DeviceContext gpu, Neighbours neighbours)
{
    private const int MostNeighbours = 1000;

    private int requestsUnderWay;

    internal static async Task<int> Run(string[] args)
    {
        Dictionary<string, string> flags = new() { ["--host"] = "localhost", ["--port"] = "8080" };
        foreach (string flag in args)
        {
            if (flag.Split('=', 2) is not [("--host" or "--port" or "--vectors") and var name, { Length: > 0 } value]
                || (name == "--port" && !ushort.TryParse(value, out _)))
            {
                return Usage.Show($"cannot use {flag}", "service [--host=localhost] [--port=8080] [--vectors=FILE.npy]");
            }
            flags[name] = value;
        }
        using IDisposable log = CulvertMonitoring.Subscribe((_, message) => Console.Error.WriteLine(message), DeviceLogLevel.Warning);
        using (var gpu = DeviceContext.Open())
        {
            DeviceArray<float> vectors = flags.TryGetValue("--vectors", out string? file)
                ? await gpu.ReadNpyAsync<float>(file)
                : gpu.Random.Uniform<float>(gpu.Random.Create(1234), 100_000, 32);
            await new Service(gpu, new(gpu, vectors)).Serve($"http://{flags["--host"]}:{flags["--port"]}");
        }
        Console.WriteLine("stopped");
        return 0;
    }

    private async Task Serve(string address)
    {
        // The first search compiles its kernels, for which no client should wait.
        _ = await Health();

        var stop = new TaskCompletionSource();
        void Stop(PosixSignalContext signal) => signal.Cancel = stop.TrySetResult();
        using PosixSignalRegistration terminated = PosixSignalRegistration.Create(PosixSignal.SIGTERM, Stop),
            interrupted = PosixSignalRegistration.Create(PosixSignal.SIGINT, Stop);
        // It is left for the exit to close, because it would answer each waiting request with an empty 200.
        var server = new HttpListener { Prefixes = { $"{address}/" } };
        server.Start();
        Console.WriteLine($"listening on {address}");
        while (await Task.WhenAny(stop.Task, server.GetContextAsync()) is Task<HttpListenerContext> request)
        {
            _ = Handle(await request);
        }
        _ = SpinWait.SpinUntil(() => Volatile.Read(ref requestsUnderWay) == 0, TimeSpan.FromSeconds(1));
    }

    private async Task Handle(HttpListenerContext exchange)
    {
        _ = Interlocked.Increment(ref requestsUnderWay);
        try
        {
            (exchange.Response.StatusCode, string text) = await Answer(exchange.Request);
            byte[] body = Encoding.UTF8.GetBytes(text);
            exchange.Response.ContentType = "text/plain; charset=utf-8";
            exchange.Response.ContentLength64 = body.Length;
            await exchange.Response.OutputStream.WriteAsync(body);
            exchange.Response.Close();
        }
        catch (Exception gone) when (gone is HttpListenerException or IOException or ObjectDisposedException)
        {
            exchange.Response.Abort();
        }
        finally
        {
            _ = Interlocked.Decrement(ref requestsUnderWay);
        }
    }

    private async Task<(int Status, string Text)> Answer(HttpListenerRequest request)
    {
        try
        {
            return request.Url?.AbsolutePath switch
            {
                "/nearest" => (200, await Nearest(request)),
                "/health" => (200, await Health()),
                "/metrics" => (200, Metrics()),
                _ => (404, "there is no such page\n"),
            };
        }
        catch (Exception failure)
        {
            return (failure switch
            {
                InvalidArgumentException or ArgumentException or FormatException or OverflowException => 400,
                OperationCanceledException { CancellationToken.IsCancellationRequested: true } => 504,
                DeviceOutOfMemoryException or ClosedObjectException or OperationCanceledException => 503,
                _ => 500,
            }, $"{failure.Message}\n");
        }
    }

    private async Task<string> Health()
    {
        using var timeout = new CancellationTokenSource(TimeSpan.FromMinutes(1));
        _ = await neighbours.Nearest(new float[neighbours.Length], 1, timeout.Token);
        return $"ok {gpu.Device.Id}\n";
    }

    private async Task<string> Nearest(HttpListenerRequest request)
    {
        CultureInfo plain = CultureInfo.InvariantCulture;
        float[] query = Array.ConvertAll((request.QueryString["q"] ?? "").Split(','), word => float.Parse(word, plain));
        int count = int.Parse(request.QueryString["k"] ?? "10", plain);
        if (query.Length != neighbours.Length || !query.All(float.IsFinite) || count is < 1 or > MostNeighbours)
        {
            throw new ArgumentException($"q needs {neighbours.Length} finite numbers, and k must be from 1 to {MostNeighbours}");
        }
        using var timeout = new CancellationTokenSource(int.Parse(request.QueryString["timeout"] ?? "30000", plain));
        return string.Concat((await neighbours.Nearest(query, count, timeout.Token)).Select(
            found => string.Create(plain, $"{found.Row} {found.SquaredDistance}\n")));
    }

    /// <summary>They are in the text format of Prometheus.</summary>
    private static string Metrics() => string.Concat(Enum.GetValues<DeviceMetric>().Select(metric =>
        $"culvert{string.Concat($"{metric}".Select(c => char.IsUpper(c) ? $"_{char.ToLowerInvariant(c)}" : $"{c}"))} {CulvertMonitoring.Read(metric)}\n"));
}
