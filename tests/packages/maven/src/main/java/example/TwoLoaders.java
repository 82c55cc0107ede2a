package example;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Runs a main class in two class loaders at once, as a server runs two programs. Usage: TwoLoaders CLASS JAR... */
public final class TwoLoaders {
    private TwoLoaders() {}

    public static void main(String[] args) throws Exception {
        URL[] jars = new URL[args.length - 1];
        for (int i = 0; i < jars.length; i++) {
            jars[i] = Path.of(args[i + 1]).toUri().toURL();
        }
        Callable<Object> program = () -> new URLClassLoader(jars, ClassLoader.getPlatformClassLoader())
                .loadClass(args[0])
                .getMethod("main", String[].class)
                .invoke(null, (Object) new String[0]);
        ExecutorService threads = Executors.newFixedThreadPool(2);
        try {
            for (Future<Object> run : threads.invokeAll(Collections.nCopies(2, program))) {
                run.get();
            }
        } finally {
            threads.shutdown();
        }
    }
}
