package culvert.polyglot;

import culvert.MathOptions;
import culvert.Reduction;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** {@code MATH::}, the fused formulas and their reductions. */
final class MathFunctions {
    private final Session session;

    MathFunctions(Session session) {
        this.session = session;
    }

    void declare(Members members) {
        members.function("map(formula, values, result?)", withValues((call, work, values) -> {
            if (!call.has(2)) {
                return work.result(work.gpu().map(call.get(0).asText(), values));
            }
            work.gpu().map(call.get(0).asText(), values, work.shaped(call.get(2)));
            return call.get(2).value();
        }));
        for (Reduction reduction : Reduction.values()) {
            members.function(
                    reduction.name().toLowerCase(Locale.ROOT) + "(formula, values, axis?)",
                    withValues((call, work, values) -> {
                        MathOptions options = call.has(2)
                                ? new MathOptions().axis((int) call.get(2).asLong(0, GuestArray.MOST_AXES - 1))
                                : new MathOptions();
                        return work.result(
                                work.gpu().math().reduce(reduction, call.get(0).asText(), values, options));
                    }));
        }
    }

    private interface Body {
        Object apply(Call call, Work work, Map<String, Object> values);
    }

    private Function<Call, Object> withValues(Body body) {
        return call -> {
            Map<String, Given> given = call.get(1).entries();
            try (Work work = session.work(Stream.concat(given.values().stream(), call.from(2).stream())
                    .toList())) {
                Map<String, Object> values = new LinkedHashMap<>();
                given.forEach(
                        (name, value) -> values.put(name, value.isNumber() ? value.asNumber() : work.shaped(value)));
                return body.apply(call, work, values);
            }
        };
    }
}
