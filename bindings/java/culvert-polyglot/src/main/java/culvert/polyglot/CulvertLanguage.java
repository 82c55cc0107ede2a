package culvert.polyglot;

import com.oracle.truffle.api.TruffleLanguage;

/** The language {@code culvert}. Each polyglot context has one {@link Session} of it. */
@TruffleLanguage.Registration(id = CulvertLanguage.ID, name = "Culvert", interactive = false)
final class CulvertLanguage extends ExpressionLanguage<Session> {
    static final String ID = "culvert";

    private static final ContextReference<Session> SESSION = ContextReference.create(CulvertLanguage.class);

    /** The session of the polyglot context that this thread is in. */
    static Session session() {
        return SESSION.get(null);
    }

    @Override
    protected Session createContext(Env env) {
        return new Session(env);
    }

    @Override
    protected void disposeContext(Session session) {
        session.close();
    }
}
