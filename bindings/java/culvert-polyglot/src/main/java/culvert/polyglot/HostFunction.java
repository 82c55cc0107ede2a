package culvert.polyglot;

import com.oracle.truffle.api.interop.InteropLibrary;
import culvert.DeviceArray;
import culvert.DeviceStream;
import culvert.ElementType;
import java.lang.ref.Reference;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** A function of a host library. It runs after all of the script's work, and what it queues is waited for. */
final class HostFunction {
    private static final long DEFAULT_STREAM = 0;

    private final Session session;
    private final Signature signature;
    private final Given target;

    /** It is null unless the result is a string. */
    private final HostText text;

    HostFunction(Session session, Signature signature, Object target) {
        this.text = signature.result().filter(Signature.Declared::isText).isPresent() ? new HostText(session) : null;
        this.session = session;
        this.signature = signature;
        this.target = new Given(signature.name(), target);
    }

    GuestFunction function() {
        List<String> names =
                signature.parameters().stream().map(Signature.Declared::name).toList();
        return new GuestFunction(signature.name(), names, names.size(), names.size(), session.working(this::call));
    }

    private Object call(Call call, Work work) {
        List<Object> arguments = new ArrayList<>();
        for (Signature.Declared declared : signature.parameters()) {
            arguments.add(argument(work, declared, call.get(arguments.size())));
        }
        // The library may have kept an address from an earlier call.
        session.lanes().forEach(Lane::awaitAll);
        Given result = new Given("the result", target.call(arguments.toArray()));
        if (Lane.isCuda(work.lane().device())) {
            try (DeviceStream stream = work.gpu().wrapStream(DEFAULT_STREAM, null)) {
                stream.synchronize();
            }
        }
        Reference.reachabilityFence(call);
        return signature
                .result()
                .map(declared -> result(work, declared, result))
                .orElse(GuestNull.VALUE);
    }

    private Object argument(Work work, Signature.Declared declared, Given given) {
        if (!declared.isPointer()) {
            Number number = declared.type().orElseThrow().convert(given);
            return number instanceof BigInteger ? (Object) number.longValue() : number;
        }
        if (InteropLibrary.getUncached().isNull(given.value())) {
            return GuestNull.VALUE;
        }
        if (declared.isText()) {
            if (given.asText().indexOf(0) >= 0) {
                throw given.refusal("C would end it at its zero");
            }
            return HostText.lend(work, given.asText());
        }
        if (given.isAddress()) {
            session.ownAddress(given).ifPresent(own -> own.allocation.requireAlive());
            return new Pointer(given.asAddress());
        }
        GuestArray array = GuestArray.of(given);
        if (!declared.type().map(type -> type.isStoredAs(array.type().element)).orElse(true)) {
            throw given.refusal("the signature has " + declared);
        }
        DeviceArray elements = array.flat(work);
        return new Pointer(elements.context().interop().address(elements));
    }

    private Object result(Work work, Signature.Declared declared, Given given) {
        if (declared.isText()) {
            return given.asAddress() != 0 ? text.read(work, given.asAddress()) : GuestNull.VALUE;
        }
        if (declared.isPointer()) {
            return given.asAddress();
        }
        ScalarType type = declared.type().orElseThrow();
        if (!ScalarType.isInteger(type.element)) {
            return type == ScalarType.FLOAT ? (Object) given.asFloat() : (Object) given.asDouble();
        }
        long bits = given.asNumber().longValue();
        if (type.element == ElementType.UINT64 && bits < 0) {
            return session.large(new BigInteger(Long.toUnsignedString(bits)));
        }
        return type == ScalarType.BOOL ? (Object) (bits != 0) : (Object) bits;
    }
}
