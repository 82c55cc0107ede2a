namespace Culvert;

/// <summary>
/// Discrete Fourier transforms of any length on one stream. No transform waits, and each can be recorded in a graph. Arrays and
/// expressions have the transforms as methods too, with NumPy's defaults.
/// </summary>
public sealed partial class Fourier
{
    private readonly DeviceStream on;

    internal Fourier(DeviceStream on) => this.on = on;
}
