package example;

import culvert.DeviceContext;

/** Runs a lambda, which Culvert has to read. */
public final class Squares {
    private Squares() {}

    public static void main(String[] arguments) {
        try (DeviceContext gpu = DeviceContext.open()) {
            int first = 1 + arguments.length;
            System.out.println("squares " + gpu.sumLong(10, i -> (long) (first + i) * (first + i)));
        }
    }
}
