package culvert.samples;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import culvert.ClosedObjectException;
import culvert.CulvertException;
import culvert.CulvertMonitoring;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.DeviceMetric;
import culvert.DeviceOutOfMemoryException;
import culvert.ElementType;
import culvert.InvalidArgumentException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/** A web service for nearest-neighbour search, with a warm-up, a health check, metrics and a clean shutdown. */
public final class Service {
    private static final String USAGE = "service [--host=localhost] [--port=8080] [--vectors=FILE.npy]";
    private static final int MOST_NEIGHBOURS = 1000;

    private final DeviceContext gpu;
    private final Neighbours neighbours;

    private Service(DeviceContext gpu, DeviceArray vectors) {
        this.gpu = gpu;
        this.neighbours = new Neighbours(gpu, vectors);
    }

    public static void main(String[] args) {
        Map<String, String> flags = new HashMap<>(Map.of("--host", "localhost", "--port", "8080"));
        for (String flag : args) {
            String[] parts = flag.split("=", 2);
            if (!flag.matches("--(host|vectors)=.+|--port=\\d{1,5}")) {
                Usage.refuse(flag, USAGE);
            }
            flags.put(parts[0], parts[1]);
        }
        try {
            DeviceContext gpu = DeviceContext.open();
            DeviceArray vectors = flags.containsKey("--vectors")
                    ? gpu.readNpy(Path.of(flags.get("--vectors")), ElementType.FLOAT32)
                    : gpu.random().uniform(gpu.random().create(1234), ElementType.FLOAT32, 100_000, 32);
            new Service(gpu, vectors).start(flags.get("--host"), Integer.parseInt(flags.get("--port")));
        } catch (CulvertException | CompletionException | IllegalArgumentException | IOException failure) {
            System.err.println(failure.getMessage());
            System.exit(1);
        }
    }

    private void start(String host, int port) throws IOException {
        // The first search compiles its kernels, for which no client should wait.
        probe().join();

        System.setProperty("sun.net.httpserver.nodelay", "true");
        // With no such limit, the server keeps the connection of each client that left before its answer for good.
        System.setProperty("sun.net.httpserver.maxRspTime", "60");
        HttpServer server = HttpServer.create(new InetSocketAddress(host, port), 1024);
        server.setExecutor(Executors.newFixedThreadPool(4));
        server.createContext("/nearest", handler(this::nearest));
        server.createContext(
                "/health",
                handler(unused ->
                        probe().thenApply(found -> "ok " + gpu.device().id() + "\n")));
        server.createContext("/metrics", handler(unused -> CompletableFuture.completedFuture(metrics())));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            server.stop(1);
            gpu.close();
            System.out.println("stopped");
        }));
        server.start();
        System.out.println(
                "listening on http://" + host + ":" + server.getAddress().getPort());
    }

    private CompletableFuture<Neighbours.Found> probe() {
        return neighbours.nearest(new float[neighbours.length()], 1).orTimeout(1, TimeUnit.MINUTES);
    }

    private CompletableFuture<String> nearest(Map<String, String> request) {
        String[] words = request.getOrDefault("q", "").split(",", -1);
        int count = Integer.parseInt(request.getOrDefault("k", "10"));
        int timeout = Integer.parseInt(request.getOrDefault("timeout", "30000"));
        if (words.length != neighbours.length() || count < 1 || count > MOST_NEIGHBOURS) {
            throw new IllegalArgumentException(
                    "q needs " + neighbours.length() + " numbers, and k must be from 1 to " + MOST_NEIGHBOURS);
        }
        float[] query = new float[words.length];
        for (int i = 0; i < query.length; i++) {
            query[i] = Float.parseFloat(words[i]);
            if (!Float.isFinite(query[i])) {
                throw new IllegalArgumentException("the numbers of q must be finite");
            }
        }
        // The time-out ends the search's own future, and so stops its work.
        return neighbours
                .nearest(query, count)
                .orTimeout(timeout, TimeUnit.MILLISECONDS)
                .thenApply(found -> {
                    StringBuilder lines = new StringBuilder();
                    for (int i = 0; i < count; i++) {
                        lines.append(found.rows()[i] + " " + found.squaredDistances()[i] + "\n");
                    }
                    return lines.toString();
                });
    }

    /** They are in the text format of Prometheus. */
    private static String metrics() {
        StringBuilder lines = new StringBuilder();
        for (DeviceMetric metric : DeviceMetric.values()) {
            lines.append(
                    "culvert_" + metric.name().toLowerCase(Locale.ROOT) + " " + CulvertMonitoring.read(metric) + "\n");
        }
        return lines.toString();
    }

    /** No thread of the server's waits for an answer. */
    private static HttpHandler handler(Function<Map<String, String>, CompletableFuture<String>> answer) {
        return exchange -> {
            CompletableFuture<?> unused = CompletableFuture.completedFuture(exchange)
                    .thenApply(Service::parameters)
                    .thenCompose(answer)
                    .whenComplete((text, failure) -> {
                        Throwable cause = failure != null ? failure.getCause() : null;
                        reply(exchange, statusOf(cause), cause == null ? text : cause + "\n");
                    });
        };
    }

    private static int statusOf(Throwable failure) {
        if (failure instanceof InvalidArgumentException || failure instanceof IllegalArgumentException) {
            return 400;
        }
        if (failure instanceof DeviceOutOfMemoryException
                || failure instanceof ClosedObjectException
                || failure instanceof CancellationException) {
            return 503;
        }
        return failure == null ? 200 : failure instanceof TimeoutException ? 504 : 500;
    }

    private static Map<String, String> parameters(HttpExchange exchange) {
        Map<String, String> parameters = new HashMap<>();
        for (String pair : String.valueOf(exchange.getRequestURI().getQuery()).split("&", -1)) {
            String[] parts = pair.split("=", 2);
            parameters.put(parts[0], parts[parts.length - 1]);
        }
        return parameters;
    }

    private static void reply(HttpExchange exchange, int status, String text) {
        byte[] body = text.getBytes(StandardCharsets.UTF_8);
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        } catch (IOException gone) {
            System.getLogger("service").log(System.Logger.Level.DEBUG, "a client left before its answer", gone);
        }
    }
}
