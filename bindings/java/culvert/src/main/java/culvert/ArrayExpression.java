package culvert;

/**
 * Element-wise work that has not run. It runs as one kernel when it is evaluated, assigned or reduced. It stands for
 * the values that its arrays had when it was built, and is refused once Culvert has written to one of them.
 */
public final class ArrayExpression extends ArrayOperand {
    ArrayExpression(long handle, DeviceContext owner) {
        super(handle, owner);
    }

    /**
     * Applies a function to arrays, expressions and numbers, of which one at least is no number. It serves where the
     * first operand is a number, as in {@code of(ElementFunction.SUBTRACT, 1, x)}, or an operand is a
     * {@link ComplexNumber}.
     */
    public static ArrayExpression of(ElementFunction function, Object... operands) {
        for (Object operand : operands) {
            if (operand instanceof ArrayOperand first) {
                return first.apply(function, operands);
            }
        }
        throw new IllegalArgumentException("no operand is an array or an expression");
    }
}
