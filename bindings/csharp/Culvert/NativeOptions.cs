using Culvert.Flat;

namespace Culvert;

/// <summary>A native set of options, for the length of a call. With none set, its handle is null.</summary>
internal readonly struct NativeOptions : IDisposable
{
    /// <summary>The native options do not keep an array open, so these stay reachable until the call ends.</summary>
    private readonly List<DeviceArray>? arrays;

    internal NativeOptions(params ReadOnlySpan<Setting> settings)
    {
        try
        {
            foreach (Setting setting in settings)
            {
                if (setting is not (_, null, null, null, null, null))
                {
                    Handle = Handle != 0 ? Handle : Calls.Get<nint>(RuntimeApi.OptionsCreate);
                    if (setting.Array is not null)
                    {
                        (arrays ??= []).Add(setting.Array);
                    }
                    Calls.Check(setting switch
                    {
                        { Axes: { } axes } => SetIntegers(setting.Key, axes),
                        { Texts: { } texts } => AddTexts(setting.Key, texts),
                        { Array: { } array } => RuntimeApi.OptionsSetArray(Handle, setting.Key, array.Handle),
                        { Real: double real } => RuntimeApi.OptionsSetReal(Handle, setting.Key, real),
                        _ => RuntimeApi.OptionsSetInteger(Handle, setting.Key, setting.Integer!.Value),
                    });
                }
            }
        }
        catch
        {
            Dispose();
            throw;
        }
    }

    internal nint Handle { get; }

    public void Dispose()
    {
        RuntimeApi.Discard(Handle);
        GC.KeepAlive(arrays);
    }

    private int SetIntegers(int key, IReadOnlyList<long> axes)
    {
        Span<long> copy = axes.Count <= 8 ? stackalloc long[axes.Count] : new long[axes.Count];
        for (int i = 0; i < copy.Length; i++)
        {
            copy[i] = axes[i];
        }
        return RuntimeApi.OptionsSetIntegers(Handle, key, copy);
    }

    private int AddTexts(int key, IReadOnlyList<string> texts)
    {
        foreach (string text in texts)
        {
            Calls.Check(RuntimeApi.OptionsAddText(Handle, key, text));
        }
        return RuntimeApi.CULVERT_OK;
    }

    /// <summary>An option and its value, which is null if it is left unset.</summary>
    internal readonly record struct Setting(int Key, long? Integer, double? Real, IReadOnlyList<long>? Axes = null, IReadOnlyList<string>? Texts = null,
        DeviceArray? Array = null)
    {
        public static implicit operator Setting((int Key, DeviceArray? Value) option) => new(option.Key, null, null, Array: option.Value);

        public static implicit operator Setting((int Key, IReadOnlyList<string>? Value) option) => new(option.Key, null, null, null, option.Value);

        public static implicit operator Setting((int Key, IReadOnlyList<long>? Value) option) => new(option.Key, null, null, option.Value);

        public static implicit operator Setting((int Key, long? Value) option) => new(option.Key, option.Value, null);

        public static implicit operator Setting((int Key, double? Value) option) => new(option.Key, null, option.Value);

        public static implicit operator Setting((int Key, bool? Value) option) => (option.Key, option.Value is bool on ? on ? 1 : 0 : (long?)null);
    }
}
