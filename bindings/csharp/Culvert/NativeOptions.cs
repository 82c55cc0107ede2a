using Culvert.Flat;

namespace Culvert;

/// <summary>A native set of options, for the length of a call. With none set, its handle is null.</summary>
internal readonly struct NativeOptions : IDisposable
{
    internal NativeOptions(params ReadOnlySpan<Setting> settings)
    {
        foreach ((int key, long? integer, double? real) in settings)
        {
            if (integer is not null || real is not null)
            {
                Handle = Handle != 0 ? Handle : Calls.Get<nint>(RuntimeApi.OptionsCreate);
                Calls.Check(real is null
                    ? RuntimeApi.OptionsSetInteger(Handle, key, integer!.Value)
                    : RuntimeApi.OptionsSetReal(Handle, key, real.Value));
            }
        }
    }

    internal nint Handle { get; }

    public void Dispose() => RuntimeApi.Discard(Handle);

    /// <summary>An option and its value, which is null if it is left unset.</summary>
    internal readonly record struct Setting(int Key, long? Integer, double? Real)
    {
        public static implicit operator Setting((int Key, long? Value) option) => new(option.Key, option.Value, null);

        public static implicit operator Setting((int Key, double? Value) option) => new(option.Key, null, option.Value);

        public static implicit operator Setting((int Key, bool? Value) option) => (option.Key, option.Value is bool on ? on ? 1 : 0 : (long?)null);
    }
}
