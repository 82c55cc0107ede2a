package culvert.polyglot;

import com.oracle.truffle.api.CallTarget;
import com.oracle.truffle.api.TruffleLanguage;

/** What the language's two ids share. */
abstract class ExpressionLanguage<C> extends TruffleLanguage<C> {
    @Override
    protected final CallTarget parse(ParsingRequest request) {
        return new Evaluation(this, request).getCallTarget();
    }

    @Override
    protected final boolean isThreadAccessAllowed(Thread thread, boolean singleThreaded) {
        return true;
    }
}
