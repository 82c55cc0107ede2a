using Culvert.Flat;

namespace Culvert;

/// <summary>A native set of options, for the length of a call. With none set, its handle is null.</summary>
internal readonly struct NativeOptions : IDisposable
{
    internal NativeOptions(params ReadOnlySpan<(int Key, long? Value)> settings)
    {
        foreach ((int key, long? value) in settings)
        {
            if (value is not null)
            {
                Handle = Handle != 0 ? Handle : Calls.Get<nint>(RuntimeApi.OptionsCreate);
                Calls.Check(RuntimeApi.OptionsSetInteger(Handle, key, value.Value));
            }
        }
    }

    internal nint Handle { get; }

    public void Dispose() => RuntimeApi.Discard(Handle);
}
