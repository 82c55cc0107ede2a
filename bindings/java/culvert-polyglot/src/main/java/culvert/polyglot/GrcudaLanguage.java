package culvert.polyglot;

import com.oracle.truffle.api.TruffleLanguage;
import org.graalvm.options.OptionDescriptors;

/** The same language under grCUDA's id. Truffle gives a class one id, so this one works in the other's session. */
@TruffleLanguage.Registration(
        id = "grcuda",
        name = "Culvert as grCUDA",
        interactive = false,
        dependentLanguages = CulvertLanguage.ID)
final class GrcudaLanguage extends ExpressionLanguage<TruffleLanguage.Env> {
    @Override
    protected Env createContext(Env env) {
        return env;
    }

    @Override
    protected OptionDescriptors getOptionDescriptors() {
        return GrcudaOptions.all();
    }

    @Override
    protected void initializeContext(Env env) {
        env.initializeLanguage(env.getInternalLanguages().get(CulvertLanguage.ID));
    }
}
