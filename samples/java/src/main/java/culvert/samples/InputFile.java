package culvert.samples;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Reads a whole file. Each failure has the file's name and the cause. */
final class InputFile {
    private static final int MOST_BYTES = 256 << 20;

    private InputFile() {}

    static IOException bad(Path path, String cause) {
        return new IOException(path + ": " + cause);
    }

    /** With {@code unpack}, a gzipped file is unpacked. */
    static byte[] read(Path path, boolean unpack) throws IOException {
        byte[] bytes;
        try (InputStream file = Files.newInputStream(path);
                InputStream in = unpack ? unpacked(file) : file) {
            bytes = in.readNBytes(MOST_BYTES + 1);
        } catch (NoSuchFileException failure) {
            throw bad(path, "No such file or directory");
        } catch (AccessDeniedException failure) {
            throw bad(path, "Permission denied");
        } catch (ZipException | EOFException failure) {
            throw bad(path, "its gzip data is damaged or cut short");
        } catch (IOException failure) {
            throw bad(path, failure.getMessage());
        }
        if (bytes.length > MOST_BYTES) {
            throw bad(path, "is larger than 256 MiB");
        }
        return bytes;
    }

    private static InputStream unpacked(InputStream file) throws IOException {
        InputStream in = new BufferedInputStream(file);
        in.mark(2);
        boolean packed = in.read() == 0x1f && in.read() == 0x8b;
        in.reset();
        return packed ? new GZIPInputStream(in) : in;
    }
}
