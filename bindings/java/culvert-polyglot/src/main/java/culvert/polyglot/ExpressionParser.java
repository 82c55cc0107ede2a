package culvert.polyglot;

import com.oracle.truffle.api.interop.ExceptionType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Parses the language. Chains are loops, here and when they run, so only nesting takes stack.
 *
 * <pre>
 * sum     = product {("+" | "-") product}
 * product = value {("*" | "/" | "%") value}
 * value   = integer | string | "-" value | "(" sum ")" | type "[" sum "]" {"[" sum "]"} | path {arguments}
 * path    = ["::"] name {"::" name}
 * </pre>
 */
final class ExpressionParser {
    private static final int MOST_NESTING = 64;

    private interface Step {
        Object apply(Object value, Namespace root);
    }

    private final Cursor cursor;
    private int nesting;

    private ExpressionParser(String text) {
        cursor = new Cursor("the expression", text, ExceptionType.PARSE_ERROR);
    }

    static Expression parse(String text) {
        ExpressionParser parser = new ExpressionParser(text);
        Expression whole = parser.sum();
        parser.cursor.expectEnd();
        return whole;
    }

    private Expression sum() {
        return operations("+-", () -> operations("*/%", this::value));
    }

    private Expression operations(String operators, Supplier<Expression> operand) {
        Expression first = operand.get();
        List<Step> steps = new ArrayList<>();
        while (operators.indexOf(cursor.peek()) >= 0) {
            String operator = String.valueOf(cursor.peek());
            cursor.expect(operator);
            Expression right = operand.get();
            steps.add((left, root) -> compute(left, operator, right.evaluate(root)));
        }
        return chain(first, steps);
    }

    private Expression value() {
        if (nesting++ > MOST_NESTING) {
            throw cursor.error("it nests past the limit of " + MOST_NESTING + " levels");
        }
        Expression value;
        if (cursor.isAtInteger()) {
            long integer = cursor.integer();
            value = root -> integer;
        } else if (cursor.accept("\"")) {
            String string = cursor.string();
            value = root -> string;
        } else if (cursor.accept("-")) {
            Expression negated = value();
            value = root -> compute(0, "-", negated.evaluate(root));
        } else if (cursor.accept("(")) {
            value = sum();
            cursor.expect(")");
        } else {
            value = named();
        }
        nesting--;
        return value;
    }

    private Expression named() {
        boolean rooted = cursor.accept("::");
        List<String> path = new ArrayList<>(List.of(cursor.name(rooted ? "a name" : "a value")));
        if (!rooted && cursor.peek() == '[') {
            return array(path.get(0));
        }
        while (cursor.accept("::")) {
            path.add(cursor.name("a name"));
        }
        List<Step> calls = new ArrayList<>();
        while (cursor.accept("(")) {
            calls.add(call(arguments()));
        }
        return chain(root -> root.resolve(path), calls);
    }

    private Expression array(String type) {
        List<Expression> arguments = new ArrayList<>(List.of(root -> type));
        while (cursor.accept("[")) {
            arguments.add(sum());
            cursor.expect("]");
        }
        return chain(root -> root.resolve(List.of(ArrayFunctions.NAME)), List.of(call(arguments)));
    }

    private List<Expression> arguments() {
        List<Expression> arguments = new ArrayList<>();
        if (!cursor.accept(")")) {
            do {
                arguments.add(sum());
            } while (cursor.accept(","));
            cursor.expect(")");
        }
        return arguments;
    }

    private static Step call(List<Expression> arguments) {
        return (function, root) -> new Given("what is called", function)
                .call(arguments.stream()
                        .map(argument -> argument.evaluate(root))
                        .toArray());
    }

    private static Expression chain(Expression first, List<Step> steps) {
        return root -> {
            Object value = first.evaluate(root);
            for (Step step : steps) {
                value = step.apply(value, root);
            }
            return value;
        };
    }

    private static long compute(Object leftValue, String operator, Object rightValue) {
        long left = new Given("the left side of " + operator, leftValue).asLong();
        long right = new Given("the right side of " + operator, rightValue).asLong();
        try {
            return switch (operator) {
                case "+" -> Math.addExact(left, right);
                case "-" -> Math.subtractExact(left, right);
                case "*" -> Math.multiplyExact(left, right);
                case "/" -> right == -1 ? Math.negateExact(left) : left / right;
                default -> left % right;
            };
        } catch (ArithmeticException failure) {
            throw new GuestException(
                    left + " " + operator + " " + right + (right == 0 ? " divides by zero" : " does not fit 64 bits"));
        }
    }
}
