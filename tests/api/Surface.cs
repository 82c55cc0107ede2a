// Prints what an assembly beside this program offers, an entry to a line. Usage: Culvert.Surface ASSEMBLY
// A parameter's name and default are part of an entry, because callers may rely on both.
using System.Globalization;
using System.Reflection;

const BindingFlags Declared = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;

foreach (Type type in Assembly.LoadFrom(Path.Combine(AppContext.BaseDirectory, $"{args[0]}.dll")).GetExportedTypes())
{
    string owner = $"{type.Namespace}.{Name(type)}";
    Type[] parents = type.IsEnum || type.IsSubclassOf(typeof(Delegate)) ? [] : [type.BaseType ?? typeof(object), .. type.GetInterfaces().Where(it => it.IsVisible)];
    Console.WriteLine($"{owner}: {Kind(type)}");
    foreach (Type parent in parents.Where(parent => parent.IsVisible && parent != typeof(object) && parent != typeof(ValueType)))
    {
        Console.WriteLine($"{owner}: is {Name(parent)}");
    }
    foreach (string member in type.GetMembers(Declared).Select(Describe).OfType<string>())
    {
        Console.WriteLine($"{owner}: {member}");
    }
}

static string Kind(Type type) => type switch
{
    { IsEnum: true } => "enum",
    { IsInterface: true } => "interface",
    { IsValueType: true } => type.IsByRefLike ? "ref struct" : "struct",
    _ => (type.IsAbstract, type.IsSealed) switch { (true, true) => "static class", (true, _) => "abstract class", (_, true) => "sealed class", _ => "class" },
};

static string? Describe(MemberInfo member) => member switch
{
    FieldInfo { IsPublic: true, IsLiteral: true } constant => $"{Name(constant.FieldType)} {constant.Name} = {Text(constant.GetRawConstantValue())}",
    FieldInfo { IsPublic: true, IsSpecialName: false } field => $"{(field.IsStatic ? "static " : "")}{Name(field.FieldType)} {field.Name}",
    MethodBase method when method.IsPublic || method.IsFamily || method.IsFamilyOrAssembly => Signature(method),
    _ => null,
};

static string Signature(MethodBase method)
{
    string result = method is MethodInfo function ? $"{Name(function.ReturnType)} " : "";
    string generics = method.IsGenericMethod ? $"<{string.Join(", ", method.GetGenericArguments().Select(Name))}>" : "";
    return $"{(method.IsStatic ? "static " : "")}{result}{method.Name}{generics}({string.Join(", ", method.GetParameters().Select(Parameter))})";
}

static string Parameter(ParameterInfo parameter)
{
    string mode = !parameter.ParameterType.IsByRef ? "" : parameter.IsOut ? "out " : parameter.IsIn ? "in " : "ref ";
    bool many = parameter.CustomAttributes.Any(attribute => attribute.AttributeType.Name is "ParamArrayAttribute" or "ParamCollectionAttribute");
    return $"{(many ? "params " : "")}{mode}{Name(parameter.ParameterType)} {parameter.Name}{(parameter.HasDefaultValue ? $"={Text(parameter.RawDefaultValue)}" : "")}";
}

static string Name(Type type) => type switch
{
    { IsByRef: true } => Name(type.GetElementType()!),
    { HasElementType: true } => Name(type.GetElementType()!) + (type.IsPointer ? "*" : $"[{new string(',', type.GetArrayRank() - 1)}]"),
    { IsFunctionPointer: true } => $"delegate*<{string.Join(", ", type.GetFunctionPointerParameterTypes().Append(type.GetFunctionPointerReturnType()).Select(Name))}>",
    { IsGenericType: true } => $"{type.Name.Split('`')[0]}<{string.Join(", ", type.GetGenericArguments().Select(Name))}>",
    { IsNested: true, IsGenericParameter: false } => $"{Name(type.DeclaringType!)}.{type.Name}",
    _ => type.Name,
};

static string Text(object? value) => value is null ? "default" : Convert.ToString(value, CultureInfo.InvariantCulture)!;
