package culvert;

import static culvert.Calls.check;

import culvert.bytecode.Translation;
import culvert.flat.KernelApi;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.PrimitiveIterator;

/** Passes lambdas to the core. A launch on a GPU allocates nothing. */
final class LambdaLaunches {
    /** Each thread's lists of words, by their length. */
    private static final ThreadLocal<long[][]> WORDS = new ThreadLocal<>();

    private static final DeviceView[] NO_VIEWS = {};

    private LambdaLaunches() {}

    /** The counts are those of the last axes. */
    static void launch(
            StreamLambdas on, LambdaForm form, int groupSize, DeviceLambda body, int planes, int rows, long columns) {
        LambdaPlan plan = LambdaPlan.of(form, groupSize, body, null, null);
        long[] words = words(plan, 0);
        words[0] = planes;
        words[Math.max(form.axes - 2, 0)] = rows;
        words[form.axes - 1] = columns;
        launch(on, plan, body, words, NO_VIEWS);
    }

    /** Gives the totals of the pieces, in order. A sum has no operator. */
    static Object[] reduce(
            StreamLambdas on, LambdaForm form, long count, DeviceLambda body, DeviceLambda combine, Class<?> result) {
        if (Waits.holdCarrier(on)) {
            return Waits.aside(() -> reduce(on, form, count, body, combine, result));
        }
        LambdaPlan plan = LambdaPlan.of(form, 0, body, combine, result);
        long[] words = words(plan, 0);
        words[0] = count;
        HostLaunch host = prepare(on, plan, body, combine, words, NO_VIEWS);
        long[] total = new long[leaves(result)];
        check(
                KernelApi.lambdaReduce(on.stream, plan.handle, host != null ? host.words : words, host, total),
                on,
                plan,
                body,
                combine);
        if (count == 0) {
            return new Object[0];
        }
        return host != null
                ? host.totals
                : new Object[] {value(result, Arrays.stream(total).iterator())};
    }

    /** One that cannot be part of an expression is launched over packed copies of its operands. */
    static ArrayExpression map(
            DeviceContext on, LambdaForm form, ElementType type, DeviceLambda body, ArrayOperand... operands) {
        LambdaPlan plan = LambdaPlan.of(form, 0, body, null, form.result);
        long[] words = words(plan, operands.length + 1).clone();
        int first = words.length - operands.length - 1;
        plan.captures.read(body, null, words, 1, null);
        for (int k = 0; k < operands.length; k++) {
            words[first + k] = operands[k].handle;
        }
        long[] fused = new long[1];
        check(KernelApi.lambdaFuse(on.stream, plan.handle, words, fused), on, plan, operands);
        if (fused[0] != 0) {
            return new ArrayExpression(fused[0], on);
        }
        try (DeviceContext scope = on.scope()) {
            long[] shape = operands.length > 1 ? operands[0].equal(operands[1]).shape() : operands[0].shape();
            DeviceView[] views = new DeviceView[operands.length + 1];
            for (int k = 0; k < views.length; k++) {
                DeviceArray array =
                        k == operands.length ? scope.allocate(type, shape) : packed(operands[k], type, shape);
                views[k] = DeviceView.of(form.result, array);
                words[first + k] = array.handle;
            }
            words[0] = views[0].size();
            launch(scope, plan, body, words, views);
            return ArrayOperand.expression(
                    on, out -> KernelApi.cast(on.stream, words[words.length - 1], type.code, out));
        }
    }

    private static DeviceArray packed(ArrayOperand operand, ElementType type, long[] shape) {
        boolean serves = operand instanceof DeviceArray array
                && array.isContiguous()
                && array.type() == type
                && Arrays.equals(array.shape(), shape);
        return serves
                ? (DeviceArray) operand
                : operand.cast(type).broadcastTo(shape).eval();
    }

    private static void launch(StreamLambdas on, LambdaPlan plan, DeviceLambda body, long[] words, DeviceView[] own) {
        HostLaunch host = prepare(on, plan, body, null, words, own);
        check(
                KernelApi.lambdaLaunch(on.stream, plan.handle, host != null ? host.words : words, host),
                on,
                plan,
                body,
                own);
        if (host != null) {
            host.isQueued = true;
        }
    }

    /** On a GPU it fills in the words, and gives null. */
    private static HostLaunch prepare(
            StreamLambdas on,
            LambdaPlan plan,
            DeviceLambda body,
            DeviceLambda combine,
            long[] words,
            DeviceView[] own) {
        if (on.isOnHost()) {
            return new HostLaunch(plan, body, combine, words, own);
        }
        plan.captures.read(body, combine, words, plan.form.axes, null);
        return null;
    }

    private static long[] words(LambdaPlan plan, int more) {
        int length = plan.form.axes + plan.captures.count() + more;
        long[][] lists = WORDS.get();
        if (lists == null || lists.length <= length) {
            lists = new long[2 * length][];
            WORDS.set(lists);
        }
        if (lists[length] == null) {
            lists[length] = new long[length];
        }
        return lists[length];
    }

    private static int leaves(Class<?> type) {
        return type.isRecord()
                ? Arrays.stream(type.getRecordComponents())
                        .mapToInt(part -> leaves(part.getType()))
                        .sum()
                : 1;
    }

    private static Object value(Class<?> type, PrimitiveIterator.OfLong words) {
        if (type.isRecord()) {
            Class<?>[] parts = Arrays.stream(type.getRecordComponents())
                    .map(RecordComponent::getType)
                    .toArray(Class<?>[]::new);
            try {
                return Translation.opened(type.getDeclaredConstructor(parts))
                        .newInstance(Arrays.stream(parts)
                                .map(part -> value(part, words))
                                .toArray());
            } catch (ReflectiveOperationException failure) {
                throw LambdaFailures.unchecked(failure.getCause() != null ? failure.getCause() : failure);
            }
        }
        long word = words.nextLong();
        return switch (type.getName()) {
            case "double" -> Double.longBitsToDouble(word);
            case "float" -> Float.intBitsToFloat((int) word);
            case "long" -> word;
            case "int" -> (int) word;
            case "short" -> (short) word;
            case "char" -> (char) word;
            case "byte" -> (byte) word;
            case "boolean" -> word != 0;
            default -> type.getEnumConstants()[(int) word];
        };
    }
}
