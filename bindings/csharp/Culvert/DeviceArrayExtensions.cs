namespace Culvert;

/// <summary>What <see cref="DeviceArray{T}"/> cannot declare itself, because .NET calls its indexers <c>Item</c>.</summary>
public static class DeviceArrayExtensions
{
    /// <summary>Waits for the only element of an array.</summary>
    public static T Item<T>(this DeviceArray<T> array) where T : unmanaged => Element<T>.FromScalar(array.OnlyElement());
}
