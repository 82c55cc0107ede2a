using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

/// <summary>
/// Culvert's log and metrics. From the first use of a device, the log is also the <c>EventSource</c> named <c>Culvert</c>, and the
/// metrics are the <c>Meter</c> of that name.
/// </summary>
public static class CulvertMonitoring
{
    /// <summary>The devices on which a context has been opened, in that order.</summary>
    public static IReadOnlyList<Device> DevicesInUse =>
    [
        .. Enumerable.Range(0, int.MaxValue)
            .Select(index => Device.From((out device) => RuntimeApi.MetricDevice(index, out device)))
            .TakeWhile(device => device.Handle != 0),
    ];

    /// <summary>Reads a metric of the whole process, or of one device's memory or transfers. It never waits for work.</summary>
    public static long Read(DeviceMetric metric, Device? device = null) =>
        Get<long>((out value) => RuntimeApi.MetricRead(device?.Handle ?? 0, (int)metric, out value));

    /// <summary>
    /// Passes the messages of a level and above to a logger, until the result is disposed. It first gets the warnings that were
    /// written before. It runs on a thread that does nothing else, so it may block, throw or call Culvert. A level can be cast to
    /// <c>ILogger</c>'s <c>LogLevel</c>.
    /// </summary>
    public static IDisposable Subscribe(Action<DeviceLogLevel, string> logger, DeviceLogLevel least = DeviceLogLevel.Debug)
    {
        ArgumentNullException.ThrowIfNull(logger);
        return new Subscription(
            Get<nint>((out made) => RuntimeApi.LoggerOpen((int)least, (level, message) => logger((DeviceLogLevel)level, message), out made)));
    }

    /// <summary>Waits a while for the loggers to have had every message so far, and says whether they have.</summary>
    public static bool FlushLog(TimeSpan patience) =>
        Get<bool>((out done) => RuntimeApi.LogFlush(patience == Timeout.InfiniteTimeSpan ? double.PositiveInfinity : patience.TotalSeconds, out done));

    /// <summary>One that is forgotten goes on logging.</summary>
    private sealed class Subscription(nint handle) : IDisposable
    {
        public void Dispose() => RuntimeApi.Discard(handle);
    }
}
