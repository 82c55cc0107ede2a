package culvert;

import culvert.bytecode.Captures;
import culvert.bytecode.ClassFile;
import culvert.bytecode.ThrowSites;
import culvert.bytecode.Translation;
import culvert.flat.KernelApi;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/** A lambda's class, as the core has compiled it for one way of launching. It lasts as long as that class. */
final class LambdaPlan {
    private static final ClassValue<AtomicReference<LambdaPlan>> LATEST = new ClassValue<>() {
        @Override
        protected AtomicReference<LambdaPlan> computeValue(Class<?> type) {
            return new AtomicReference<>();
        }
    };

    final LambdaForm form;
    final int groupSize;
    final long handle;
    final Captures captures;

    private final Class<?> operator;
    private final Class<?> result;
    private final LambdaPlan earlier;

    @SuppressWarnings("UnusedVariable")
    private final ThrowSites throwSites;

    private volatile HostLoops loops;

    private LambdaPlan(
            LambdaForm form,
            int groupSize,
            DeviceLambda body,
            DeviceLambda combine,
            Class<?> result,
            LambdaPlan earlier) {
        this.form = form;
        this.groupSize = groupSize;
        this.operator = combine != null ? combine.getClass() : null;
        this.result = result;
        this.earlier = earlier;
        boolean isSum = form.word.equals("reduce") && combine == null;
        Translation translation = new Translation(isSum ? "sum" : form.word, form.axes, form.isLong(), groupSize);
        throwSites = translation.throwSites;
        if (result != null) {
            translation.declare("result", result);
        }
        for (int k = 0; k < form.operands(); k++) {
            translation.declare("operand", result);
        }
        translation.add("body", body, form.body);
        if (isSum) {
            translation.addSum();
        } else if (combine != null) {
            translation.add("combine", combine, form.operator());
        }
        handle = create(translation.program());
        Reaper.register(this, handle);
        String[] listing = new String[1];
        Calls.check(KernelApi.lambdaCaptures(handle, listing));
        captures = translation.captures(listing[0]);
    }

    /** A sum has no operator. */
    static LambdaPlan of(LambdaForm form, int groupSize, DeviceLambda body, DeviceLambda combine, Class<?> result) {
        AtomicReference<LambdaPlan> latest =
                LATEST.get(Objects.requireNonNull(body, "the lambda is null").getClass());
        Class<?> operator = combine != null ? combine.getClass() : null;
        for (; ; ) {
            LambdaPlan first = latest.get();
            for (LambdaPlan plan = first; plan != null; plan = plan.earlier) {
                if (plan.form == form
                        && plan.groupSize == groupSize
                        && plan.operator == operator
                        && plan.result == result) {
                    return plan;
                }
            }
            try {
                latest.compareAndSet(first, new LambdaPlan(form, groupSize, body, combine, result, first));
            } catch (Translation.Refusal refusal) {
                create(refusal.program());
            }
        }
    }

    /** A lambda's newest. */
    static LambdaPlan latest(DeviceLambda body) {
        LambdaPlan plan = LATEST.get(body.getClass()).get();
        if (plan == null) {
            throw new IllegalStateException(
                    "the lambda has no source until it is launched; a launch of no items is enough");
        }
        return plan;
    }

    /** Each plan has a copy of the class, so that the JIT sees one lambda in each loop and inlines it. */
    HostLoops loops() {
        if (loops == null) {
            try {
                Class<?> copy = MethodHandles.lookup()
                        .defineHiddenClass(ClassFile.bytesOf(OwnLoops.class), true)
                        .lookupClass();
                loops = (HostLoops) copy.getDeclaredConstructor().newInstance();
            } catch (ReflectiveOperationException impossible) {
                throw new IllegalStateException(impossible);
            }
        }
        return loops;
    }

    private static long create(String program) {
        long[] made = new long[1];
        Calls.check(KernelApi.lambdaCreate(program, made));
        return made[0];
    }
}
