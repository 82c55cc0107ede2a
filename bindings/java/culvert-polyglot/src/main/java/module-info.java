/** The Truffle languages {@code culvert} and {@code grcuda}. They are reached through a polyglot context alone. */
module culvert.polyglot {
    requires culvert;
    requires org.graalvm.polyglot;
    requires org.graalvm.truffle;

    provides com.oracle.truffle.api.provider.TruffleLanguageProvider with
            culvert.polyglot.CulvertLanguageProvider,
            culvert.polyglot.GrcudaLanguageProvider;
}
