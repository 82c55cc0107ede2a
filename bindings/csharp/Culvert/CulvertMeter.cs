using System.Diagnostics.Metrics;

namespace Culvert;

/// <summary>The metrics as instruments, which are read only when a listener asks.</summary>
internal static class CulvertMeter
{
    internal static Meter Meter { get; } = Create();

    private static Meter Create()
    {
        var meter = new Meter("Culvert", CulvertInfo.Version);
        _ = meter.CreateObservableUpDownCounter("culvert.memory.used", ByDevice(DeviceMetric.MemoryUsed), "By", "The bytes that are in use.");
        _ = meter.CreateObservableUpDownCounter("culvert.memory.reserved", ByDevice(DeviceMetric.MemoryReserved), "By", "The bytes that the pool holds.");
        _ = meter.CreateObservableCounter("culvert.uploaded", ByDevice(DeviceMetric.BytesUploaded), "By", "The bytes copied from the host.");
        _ = meter.CreateObservableCounter("culvert.downloaded", ByDevice(DeviceMetric.BytesDownloaded), "By", "The bytes copied to the host.");
        _ = meter.CreateObservableUpDownCounter("culvert.objects", Total(DeviceMetric.LiveObjects), "{object}", "The objects that are open.");
        _ = meter.CreateObservableCounter("culvert.compiles", Total(DeviceMetric.Compiles), "{compile}", "The runs of a compiler of kernels.");
        _ = meter.CreateObservableCounter(
            "culvert.compile.time", () => CulvertMonitoring.Read(DeviceMetric.CompileNanoseconds) / 1e9, "s", "The time that those runs took.");
        _ = meter.CreateObservableCounter("culvert.errors", Total(DeviceMetric.Errors), "{error}", "The calls that have failed.");
        return meter;
    }

    private static Func<long> Total(DeviceMetric metric) => () => CulvertMonitoring.Read(metric);

    private static Func<IEnumerable<Measurement<long>>> ByDevice(DeviceMetric metric) => () => CulvertMonitoring.DevicesInUse.Select(
        device => new Measurement<long>(CulvertMonitoring.Read(metric, device), new KeyValuePair<string, object?>("culvert.device", device.Id)));
}
