using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Culvert;

/// <summary>
/// A vector of structs on a device, laid out as they are in a C# array. Each field can be viewed as an array of its own, and a
/// kernel takes the whole as a pointer to a struct.
/// </summary>
public sealed class StructArray<T> : IDisposable, IHoldsArrays where T : unmanaged
{
    private const string FoundByName = "The field is found by its name, which trimming may remove.";

    /// <summary>Views a matrix of bytes, such as a selection from <see cref="Bytes"/>, with a struct in each row.</summary>
    public StructArray(DeviceArray<byte> bytes) => Bytes = bytes.Shape is [_, long size] && size == Unsafe.SizeOf<T>()
        ? bytes
        : throw new ArgumentException(
            $"the shape is [{string.Join(", ", bytes.Shape)}], but a {typeof(T).Name} is a row of {Unsafe.SizeOf<T>()} bytes", nameof(bytes));

    /// <summary>Its memory, with a struct in each row.</summary>
    public DeviceArray<byte> Bytes { get; }

    /// <summary>The number of structs.</summary>
    public long Length => Bytes.Extent(0);

    /// <summary>One struct, where -1 is the last. Reading waits.</summary>
    public T this[long index]
    {
        get
        {
            using DeviceArray<byte> row = Bytes.Index(0, index);
            return MemoryMarshal.Read<T>(row.ToArray());
        }
        set
        {
            using DeviceArray<byte> row = Bytes.Index(0, index);
            row.Context.Upload(MemoryMarshal.AsBytes(new ReadOnlySpan<T>(in value)), row);
        }
    }

    /// <summary>A view of some of the structs.</summary>
    public StructArray<T> this[Range range] => new(Bytes[range]);

    /// <summary>A copy of the structs where a mask is true. It waits.</summary>
    public StructArray<T> this[ArrayOperand mask] => new(Bytes[mask]);

    /// <summary>The structs as an argument of a kernel.</summary>
    public static implicit operator KernelArgument(StructArray<T> structs) => structs.Bytes;

    /// <summary>Views the structs, for a lambda.</summary>
    public DeviceView<T> View() => new(Bytes, true);

    /// <summary>Views a field or an automatic property of each struct. One of a struct inside it has a name such as "Position.X".</summary>
    [RequiresUnreferencedCode(FoundByName)]
    public DeviceArray<TField> Field<TField>(string name) where TField : unmanaged
    {
        int offset = OffsetOf<TField>(name);
        using DeviceArray<byte> bytes = Bytes.Slice(1, offset, offset + Unsafe.SizeOf<TField>());
        using DeviceArray<TField> column = bytes.Reinterpret<TField>();
        return column.Index(1, 0);
    }

    /// <summary>Makes a copy of the structs that a vector of integers names, such as an order from Argsort.</summary>
    public StructArray<T> Take(ArrayOperand indices) => new(Bytes.Take(indices));

    /// <summary>Waits for the structs.</summary>
    public unsafe T[] ToArray()
    {
        var structs = new T[Length];
        fixed (T* host = structs)
        {
            Bytes.Context.Download(Bytes, (byte*)host, Bytes.Size);
        }
        return structs;
    }

    DeviceArray[] IHoldsArrays.Arrays => [Bytes];

    /// <summary>Closes it and its views.</summary>
    public void Dispose() => Bytes.Dispose();

    /// <summary>Shows the type and the length. It never throws.</summary>
    public override string ToString() => Bytes.IsOpen ? $"StructArray [{Length}] {typeof(T).Name} on {Bytes.Device}" : "closed StructArray";

    // Marshal.OffsetOf gives the layout for native calls, which differs for a bool or a char. So the field is marked, and looked for.
    [RequiresUnreferencedCode(FoundByName)]
    private static int OffsetOf<TField>(string name) where TField : unmanaged
    {
        TField mark = default;
        MemoryMarshal.AsBytes(new Span<TField>(ref mark)).Fill(1);
        var marked = (T)With(typeof(T), name.Split('.'), mark);
        return MemoryMarshal.AsBytes(new ReadOnlySpan<T>(in marked)).IndexOf((byte)1);
    }

    [RequiresUnreferencedCode(FoundByName)]
    private static object With(Type type, ReadOnlySpan<string> path, object mark)
    {
        const BindingFlags Own = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;
        FieldInfo field = type.GetField(path[0], Own) ?? type.GetField($"<{path[0]}>k__BackingField", Own)
            ?? throw new ArgumentException($"{type.Name} has no field or automatic property {path[0]}");
        Type held = field.FieldType.IsEnum ? field.FieldType.GetEnumUnderlyingType() : field.FieldType;
        if (path.Length == 1 && held != mark.GetType())
        {
            throw new ArgumentException($"{type.Name}.{path[0]} is {held.Name}, not {mark.GetType().Name}");
        }
        object made = RuntimeHelpers.GetUninitializedObject(type);
        field.SetValue(made, path.Length == 1 ? mark : With(held, path[1..], mark));
        return made;
    }
}
