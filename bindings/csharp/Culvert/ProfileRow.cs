namespace Culvert;

/// <summary>The totals of one operation, or of one label, in a <see cref="DeviceProfile"/>.</summary>
/// <param name="Name">The operation, such as <c>blas.gemm</c>, or the label.</param>
/// <param name="IsLabel">Whether it is a label, which has no bytes and no waits of its own.</param>
/// <param name="Calls">How often it ran.</param>
/// <param name="DeviceTime">How long the device spent on it.</param>
/// <param name="HostTime">How long its calls took to return.</param>
/// <param name="Bytes">The bytes of the objects that it was given and that it made.</param>
/// <param name="Waits">How often the host waited for the device in it.</param>
/// <param name="WaitTime">How long those waits took.</param>
public sealed record ProfileRow(string Name, bool IsLabel, long Calls, TimeSpan DeviceTime, TimeSpan HostTime, long Bytes, long Waits, TimeSpan WaitTime);
