using System.Reflection;
using System.Runtime.CompilerServices;

namespace Culvert.Il;

// What the C# compiler writes as several instructions that mean something only together.
internal sealed partial class MethodReader
{
    private Listing Call(MethodBase callee, bool isVirtual)
    {
        if (NameAt(place - 1) == "constrained." && Member(all[place - 1]) is Type type)
        {
            callee = Methods.Implementation(type, (MethodInfo)callee);
            if (callee.DeclaringType!.IsInterface && !callee.IsStatic && type.IsValueType)
            {
                return Refuse("call an interface's default method on a struct, which boxes it; give the struct its own");
            }
            if (!callee.IsStatic && !type.IsValueType)
            {
                Code.Save(callee.GetParameters().Length).Add("read").Restore(0, callee.GetParameters().Length);
            }
        }
        // .NET's own exceptions take their messages from resources.
        if (isLibrary && callee.DeclaringType!.Name == "SR")
        {
            return Code.Save(callee.GetParameters().Length).Add("unusable", Declarations.Strings);
        }
        methods.Call(Code, callee, isVirtual);
        return Code;
    }

    private Listing New(ConstructorInfo constructor)
    {
        Type type = constructor.DeclaringType!;
        if (type.IsAssignableTo(typeof(Exception)))
        {
            return Throw(constructor);
        }
        // These have been made by the instructions before.
        if (type.IsSubclassOf(typeof(Delegate)) || (Declarations.IsSpan(type) && constructor.GetParameters() is [{ ParameterType.IsArray: true }]))
        {
            return Code;
        }
        if (Declarations.IsSpan(type) && NameAt(place - 2) == "localloc")
        {
            return Code.Add("array", methods.Declarations.Of(type.GenericTypeArguments[0]), 1);
        }
        methods.Construct(Code, constructor);
        return Code;
    }

    private Listing Throw(ConstructorInfo constructor)
    {
        object?[] arguments = new object?[constructor.GetParameters().Length];
        bool isConstant = NameAt(place + 1) == "throw";
        for (int k = 0; k < arguments.Length && isConstant; k++)
        {
            Instruction given = all[Math.Max(place - arguments.Length + k, 0)];
            arguments[k] = given.Name == "ldstr" ? method.Module.ResolveString((int)given.Operand) : null;
            isConstant = given.Name is "ldstr" or "ldnull" && !all.Exists(jump => jump.Targets.Contains(all[place - arguments.Length + k + 1].Offset));
        }
        return isConstant ? Code.Add("raise", methods.ThrowSites.Add(() => (Exception)constructor.Invoke(arguments)))
            : isLibrary ? Code.Add("raise", methods.ThrowSites.Add(() => (Exception?)Activator.CreateInstance(constructor.DeclaringType!)))
            : Code.Refuse("make an exception except to throw it with a constant message; Culvert adds the item and the line");
    }

    private Listing Phase(MethodInfo target) => Code.Add("closure", methods.Add(methods.Adaptor(target, !target.IsStatic).Add("leave")), 1);

    // Generic code casts through object where it knows the type.
    private Listing Box()
    {
        if (NameAt(place + 1) == "unbox.any" && Member(all[place + 1]) == Member(Now))
        {
            place++;
            return Code;
        }
        return ((Type)Member(Now)).IsValueType ? Code.Add("pop").Add("unusable", "box a value; keep to its own type") : Code;
    }

    private Listing StackAllocation() => NameAt(place + 2) == "newobj" && Declarations.IsSpan(Member(all[place + 2]).DeclaringType!)
        ? Code.Add("pop")
        : Refuse("use stackalloc with a pointer or with initial values; write Span<T> s = stackalloc T[n], or new[] { ... }");

    // A field's token stands for the initial values of an array or of a span.
    private Listing Token(MemberInfo member)
    {
        if (member is Type type)
        {
            return Code.Add("constant", Listing.Long, type.TypeHandle.Value);
        }
        if (member is not FieldInfo data || NameAt(place + 1) != "call" || Member(all[++place]) is not MethodInfo { Name: "InitializeArray" or "CreateSpan" } user)
        {
            return Refuse("use reflection");
        }
        if (user.IsGenericMethod)
        {
            Type element = user.GetGenericArguments()[0];
            int length = Declarations.Measure(data.FieldType) / Declarations.Measure(element);
            Code.Integer(length).Add("array", methods.Declarations.Of(element), 1);
            return Fill(Array.CreateInstance(element, length), data);
        }
        // Its lengths, the instruction that makes it, a dup, the token and the call.
        MemberInfo maker = Member(all[place - 3]);
        int[] lengths = new int[maker is Type ? 1 : maker.DeclaringType!.GetArrayRank()];
        for (int axis = 0; axis < lengths.Length; axis++)
        {
            lengths[axis] = (int)all[place - 3 - lengths.Length + axis].Operand;
        }
        return Fill(Array.CreateInstance(maker as Type ?? maker.DeclaringType!.GetElementType()!, lengths), data).Add("pop");
    }

    private Listing Fill(Array values, FieldInfo data)
    {
        RuntimeHelpers.InitializeArray(values, data.FieldHandle);
        int number = 0;
        foreach (object value in values)
        {
            Code.Add("dup");
            for (int axis = 0, run = values.Length; axis < values.Rank; axis++)
            {
                run /= values.GetLength(axis);
                Code.Integer(number / run % values.GetLength(axis));
            }
            Code.Add("element", values.Rank).Constant(value).Add("write");
            number++;
        }
        return Code;
    }
}
