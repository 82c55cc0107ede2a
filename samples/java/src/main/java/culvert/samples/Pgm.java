package culvert.samples;

import java.io.IOException;
import java.nio.file.Path;

/** Reads a 28 x 28 PGM image, plain (P2) or binary (P5). */
final class Pgm {
    private static final int END = -1;

    private final Path path;
    private final byte[] bytes;
    private int at;

    private Pgm(Path path) throws IOException {
        this.path = path;
        this.bytes = InputFile.read(path, false);
    }

    /** Gives each pixel as a share of the maximum. */
    static float[] read(Path path) throws IOException {
        return new Pgm(path).image();
    }

    private float[] image() throws IOException {
        int kind = next() == 'P' ? next() : END;
        require(kind == '2' || kind == '5', "is not a PGM image, which starts with P2 or P5");
        int width = number("the width");
        int height = number("the height");
        int maximum = number("the maximum");
        require(
                width == Examples.SIDE && height == Examples.SIDE,
                "is " + width + " x " + height + ", but must be 28 x 28");
        require(maximum > 0, "the maximum is 0");
        int depth = maximum > 255 ? 2 : 1;
        if (kind == '5') {
            findPixels(depth * Examples.AREA);
        }
        float[] image = new float[Examples.AREA];
        for (int i = 0; i < image.length; i++) {
            int value = kind == '2' ? number("a pixel") : depth == 2 ? (next() << 8) | next() : next();
            require(value <= maximum, "a pixel is " + value + ", above the maximum of " + maximum);
            image[i] = (float) value / maximum;
        }
        skipBlanks();
        require(peek() == END, "has more than 28 x 28 pixels");
        return image;
    }

    /** One blank ends the header. A pixel can look like the rest of a CRLF or like a comment, so the length decides. */
    private void findPixels(int length) throws IOException {
        int last = bytes.length - length;
        int start = -1;
        do {
            skipComment();
            if (next() == '\r' && peek() == '\n' && at != last) {
                at++;
            }
            start = start < 0 || at <= last ? at : start;
        } while (at < last && peek() == '#');
        require(start <= last, "has " + (bytes.length - start) + " bytes of pixels, but needs " + length);
        at = start;
    }

    private int number(String what) throws IOException {
        skipBlanks();
        require(Character.isDigit(peek()), what + " is missing or not a number");
        int value = 0;
        while (Character.isDigit(peek())) {
            value = 10 * value + next() - '0';
            require(value <= 65535, what + " is above 65535");
        }
        return value;
    }

    private void skipBlanks() {
        for (skipComment(); peek() == ' ' || (peek() >= '\t' && peek() <= '\r'); skipComment()) {
            at++;
        }
    }

    private void skipComment() {
        if (peek() == '#') {
            while (peek() != END && peek() != '\n' && peek() != '\r') {
                at++;
            }
        }
    }

    private int peek() {
        return at < bytes.length ? bytes[at] & 0xff : END;
    }

    private int next() {
        return at < bytes.length ? bytes[at++] & 0xff : END;
    }

    private void require(boolean holds, String otherwise) throws IOException {
        if (!holds) {
            throw InputFile.bad(path, otherwise);
        }
    }
}
