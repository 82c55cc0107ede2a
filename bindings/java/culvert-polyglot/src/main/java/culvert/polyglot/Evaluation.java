package culvert.polyglot;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.TruffleLanguage;
import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.api.nodes.RootNode;

/** Runs one source. Truffle keeps it for the same text, so each run looks its names up again. */
final class Evaluation extends RootNode {
    private final Expression expression;

    Evaluation(TruffleLanguage<?> language, TruffleLanguage.ParsingRequest request) {
        super(language);
        expression = ExpressionParser.parse(request.getSource().getCharacters().toString());
    }

    @Override
    public Object execute(VirtualFrame frame) {
        return evaluate();
    }

    @TruffleBoundary
    private Object evaluate() {
        return GuestException.guard(
                () -> expression.evaluate(CulvertLanguage.session().root()));
    }
}
