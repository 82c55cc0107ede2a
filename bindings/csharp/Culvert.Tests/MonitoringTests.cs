using System.Collections.Concurrent;
using System.Diagnostics.Metrics;
using System.Diagnostics.Tracing;
using System.Runtime.CompilerServices;

namespace Culvert.Tests;

internal sealed class MonitoringTests : OnDevice
{
    public void TheLogReachesEventListenersAndLoggersThoughOneThrowsAndOneCallsCulvert()
    {
        ConcurrentQueue<string> lines = [];
        using var events = new Listener();
        using IDisposable throwing = CulvertMonitoring.Subscribe((_, _) => throw new InvalidOperationException()),
            calling = CulvertMonitoring.Subscribe((level, message) => lines.Enqueue($"{(int)level} {Vector(7).Item()} {message}"));
        _ = Gpu.Solver.Factor(Gpu.Sparse.FromDense(Matrix(1, 2, 2, 1)));
        True(CulvertMonitoring.FlushLog(Timeout.InfiniteTimeSpan));
        True(lines.Any(line => line.StartsWith("1 7 The method for", StringComparison.Ordinal)), string.Join('\n', lines));
        True(events.Lines.Any(line => line.StartsWith("Verbose The method for", StringComparison.Ordinal)), string.Join('\n', events.Lines));
    }

    public void TheMetricsAreInstrumentsOfAMeter()
    {
        Dictionary<string, long> readings = [];
        using var listener = new MeterListener();
        listener.InstrumentPublished = (instrument, to) =>
        {
            if (instrument.Meter.Name == "Culvert")
            {
                to.EnableMeasurementEvents(instrument);
            }
        };
        listener.SetMeasurementEventCallback<long>((instrument, value, tags, _) => readings[$"{instrument.Name} {(tags.IsEmpty ? "" : tags[0].Value)}"] = value);
        listener.Start();
        long uploaded = CulvertMonitoring.Read(DeviceMetric.BytesUploaded, Gpu.Device), errors = CulvertMonitoring.Read(DeviceMetric.Errors);
        using DeviceArray<float> x = Gpu.Upload(new float[1000]);
        Refused("", () => x.Reshape(7));
        listener.RecordObservableInstruments();
        Equal(uploaded + 4000, readings[$"culvert.uploaded {Gpu.Device.Id}"]);
        Equal(errors + 1, readings["culvert.errors "]);
        True(readings[$"culvert.memory.used {Gpu.Device.Id}"] >= 4000 && readings["culvert.objects "] > 0);
    }

    public void AProfileHasRowsATableAndATrace()
    {
        DeviceArray<float> x = Gpu.Ones<float>(100);
        using DeviceProfile profile = Gpu.Profile();
        using (Gpu.Label(" two \"words\""))
        {
            Gpu.Blas.Scal(2, x);
            Gpu.Blas.Scal(2, x);
        }
        True(profile.Rows() is [{ Name: "blas.scal", Calls: 2, Bytes: 800 }, { Name: " two \"words\"", IsLabel: true }], profile.Table());
        profile.WriteTrace(Temporary("trace.json"));
        True(File.ReadAllText(Temporary("trace.json")).Contains("two \\\"words\\\"", StringComparison.Ordinal));
    }

    public async Task ALeakIsTracedToItsLine()
    {
        CulvertSettings.KeepsCallSites = true;
        try
        {
            List<DeviceArray> leaked = [];
            Gpu.MemoryLimit = 10 << 20;
            DeviceArray inverse = await Gpu.Solver.InverseAsync(Gpu.Upload<double>([2], 1, 1));
            _ = Throws<DeviceOutOfMemoryException>("9 objects from Culvert.Tests.MonitoringTests.Leak(", () => Leak(leaked));
            True(Gpu.DescribeLive().All(line => line.Contains("MonitoringTests", StringComparison.Ordinal)), string.Join('\n', Gpu.DescribeLive()));
            Equal(9, Gpu.MemoryUsed >> 20);
            Holds(inverse, 0.5);
        }
        finally
        {
            CulvertSettings.KeepsCallSites = false;
        }
    }

    public static void TheBudgetOfThreadsCanBeSetAndRestored()
    {
        int before = CulvertSettings.ThreadBudget++;
        Equal(before + 1, CulvertSettings.ThreadBudget);
        CulvertSettings.ThreadBudget = 0;
        Equal(before, CulvertSettings.ThreadBudget);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void Leak(List<DeviceArray> leaked)
    {
        while (leaked.Count < 100)
        {
            leaked.Add(Gpu.Allocate<byte>(1 << 20));
        }
    }

    private sealed class Listener : EventListener
    {
        internal ConcurrentQueue<string> Lines { get; } = [];

        protected override void OnEventSourceCreated(EventSource eventSource)
        {
            if (eventSource.Name == "Culvert")
            {
                EnableEvents(eventSource, EventLevel.Verbose);
            }
        }

        protected override void OnEventWritten(EventWrittenEventArgs eventData) => Lines.Enqueue($"{eventData.Level} {eventData.Payload?[0]}");
    }
}
