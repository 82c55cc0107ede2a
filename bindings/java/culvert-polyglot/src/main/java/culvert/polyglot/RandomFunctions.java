package culvert.polyglot;

import culvert.DeviceArray;
import culvert.DeviceRandom;
import culvert.GeneratorKind;
import culvert.RandomNumbers;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** {@code RANDOM::}, the generators. A distribution fills the array that comes last, and returns it. */
final class RandomFunctions {
    private interface Distribution {
        void fill(RandomNumbers random, DeviceRandom generator, Call call, DeviceArray array);
    }

    private final Session session;

    RandomFunctions(Session session) {
        this.session = session;
    }

    void declare(Members members) {
        members.function("create(seed, kind?)", session.working(RandomFunctions::create));
        members.function(
                "offset(generator)",
                session.working((call, work) -> work.gpu().random().offset(generator(call.get(0)))));
        members.function("seek(offset, generator)", session.working((call, work) -> {
            work.gpu().random().seek(call.get(0).asCount(), generator(call.get(1)));
            return GuestNull.VALUE;
        }));
        members.function(
                "uniform(generator, array)", filling((random, from, call, array) -> random.uniform(from, array)));
        members.function("bits(generator, array)", filling((random, from, call, array) -> random.bits(from, array)));
        members.function(
                "normal(generator, mean, deviation, array)",
                filling((random, from, call, array) ->
                        random.normal(from, call.get(1).asDouble(), call.get(2).asDouble(), array)));
        members.function(
                "logNormal(generator, mean, deviation, array)",
                filling((random, from, call, array) -> random.logNormal(
                        from, call.get(1).asDouble(), call.get(2).asDouble(), array)));
        members.function(
                "poisson(generator, mean, array)",
                filling((random, from, call, array) ->
                        random.poisson(from, call.get(1).asDouble(), array)));
        members.function(
                "integers(generator, lowest, highest, array)",
                filling((random, from, call, array) ->
                        random.integers(from, call.get(1).asLong(), call.get(2).asLong(), array)));
    }

    private static Object create(Call call, Work work) {
        long seed = call.get(0).asLong();
        GeneratorKind kind = call.has(1) ? call.get(1).asChoice(GeneratorKind.values()) : GeneratorKind.PHILOX;
        return new GuestResource(
                work.lane(),
                work.gpu().random().create(seed, kind),
                "a generator",
                Map.of("seed", seed, "kind", kind.name().toLowerCase(Locale.ROOT)));
    }

    private static DeviceRandom generator(Given given) {
        return GuestResource.find(given, DeviceRandom.class)
                .orElseThrow(() -> given.mustBe("what RANDOM::create gives"));
    }

    private Function<Call, Object> filling(Distribution distribution) {
        return session.working((call, work) -> {
            Given array = call.get(call.count() - 1);
            distribution.fill(work.gpu().random(), generator(call.get(0)), call, work.shaped(array));
            return array.value();
        });
    }
}
