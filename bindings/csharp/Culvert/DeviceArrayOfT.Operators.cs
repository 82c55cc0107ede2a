namespace Culvert;

// These let generic code combine an array with a number of its own type.
public sealed partial class DeviceArray<T>
{
    /// <inheritdoc cref="ArrayOperand.Add"/>
    public static ArrayExpression operator +(DeviceArray<T> left, T right) => left + KernelArgument.Number(right);

    /// <inheritdoc cref="ArrayOperand.Add"/>
    public static ArrayExpression operator +(T left, DeviceArray<T> right) => KernelArgument.Number(left) + right;

    /// <inheritdoc cref="ArrayOperand.Subtract"/>
    public static ArrayExpression operator -(DeviceArray<T> left, T right) => left - KernelArgument.Number(right);

    /// <inheritdoc cref="ArrayOperand.Subtract"/>
    public static ArrayExpression operator -(T left, DeviceArray<T> right) => KernelArgument.Number(left) - right;

    /// <inheritdoc cref="ArrayOperand.Multiply"/>
    public static ArrayExpression operator *(DeviceArray<T> left, T right) => left * KernelArgument.Number(right);

    /// <inheritdoc cref="ArrayOperand.Multiply"/>
    public static ArrayExpression operator *(T left, DeviceArray<T> right) => KernelArgument.Number(left) * right;

    /// <inheritdoc cref="ArrayOperand.Divide"/>
    public static ArrayExpression operator /(DeviceArray<T> left, T right) => left / KernelArgument.Number(right);

    /// <inheritdoc cref="ArrayOperand.Divide"/>
    public static ArrayExpression operator /(T left, DeviceArray<T> right) => KernelArgument.Number(left) / right;
}
