package culvert.samples;

import static culvert.samples.InputFile.bad;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads MNIST's IDX files, gzipped or not. A part is "train" or "t10k". */
public final class Mnist {
    private Mnist() {}

    /** Reads the images and labels of a part. */
    public static Examples read(Path folder, String part) throws IOException {
        byte[] pixels = readIdx(locate(folder, part + "-images", 3), "images", 3);
        Path path = locate(folder, part + "-labels", 1);
        byte[] labels = readIdx(path, "labels", 1);
        if (labels.length != pixels.length / Examples.AREA) {
            throw bad(path, "has " + labels.length + " labels for " + pixels.length / Examples.AREA + " images");
        }
        for (byte label : labels) {
            if ((label & 0xff) >= Examples.CLASSES) {
                throw bad(path, "has the label " + (label & 0xff) + ", which is no digit");
            }
        }
        return new Examples(pixels, labels);
    }

    static boolean has(Path folder, String part) {
        return find(folder, part + "-images", 3).isPresent();
    }

    private static Optional<Path> find(Path folder, String name, int rank) {
        return Stream.of("-", ".")
                .map(joint -> name + joint + "idx" + rank + "-ubyte")
                .flatMap(file -> Stream.of(folder.resolve(file), folder.resolve(file + ".gz")))
                .filter(Files::isRegularFile)
                .findFirst();
    }

    private static Path locate(Path folder, String name, int rank) throws IOException {
        return find(folder, name, rank)
                .orElseThrow(() -> bad(folder, "has no " + name + "-idx" + rank + "-ubyte, gzipped or not"));
    }

    /** Gives what follows the header. */
    private static byte[] readIdx(Path path, String kind, int rank) throws IOException {
        byte[] bytes = InputFile.read(path, true);
        ByteBuffer words = ByteBuffer.wrap(bytes);
        int header = 4 + 4 * rank;
        if (bytes.length < header || words.getInt(0) != 2048 + rank) {
            throw bad(path, "is not an IDX file of " + kind);
        }
        if (rank == 3 && (words.getInt(8) != Examples.SIDE || words.getInt(12) != Examples.SIDE)) {
            throw bad(path, "its images are " + words.getInt(8) + " x " + words.getInt(12) + ", but must be 28 x 28");
        }
        long count = Integer.toUnsignedLong(words.getInt(4));
        long needed = header + count * (rank == 3 ? Examples.AREA : 1);
        if (bytes.length != needed) {
            throw bad(path, "has " + bytes.length + " bytes, but " + count + " " + kind + " need " + needed);
        }
        if (count == 0) {
            throw bad(path, "has no " + kind);
        }
        return Arrays.copyOfRange(bytes, header, bytes.length);
    }
}
