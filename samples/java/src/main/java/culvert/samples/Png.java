package culvert.samples;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32;
import java.util.zip.DeflaterOutputStream;

/** Writes a grey PNG, with no module but java.base. */
final class Png {
    private Png() {}

    /** Each row is a zero, which means no filter, and then a byte for each pixel. */
    static void write(String path, int width, int height, byte[] rows) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (DeflaterOutputStream deflater = new DeflaterOutputStream(packed)) {
            deflater.write(rows);
        }
        // After the size come 8 bits of grey, and the defaults.
        ByteBuffer header = ByteBuffer.allocate(13).putInt(width).putInt(height).put((byte) 8);
        try (DataOutputStream file = new DataOutputStream(new FileOutputStream(path))) {
            file.writeBytes("\u0089PNG\r\n\u001a\n");
            writeChunk(file, "IHDR", header.array());
            writeChunk(file, "IDAT", packed.toByteArray());
            writeChunk(file, "IEND", new byte[0]);
        }
    }

    private static void writeChunk(DataOutputStream file, String type, byte[] data) throws IOException {
        CRC32 crc = new CRC32();
        crc.update(type.getBytes(StandardCharsets.US_ASCII));
        crc.update(data);
        file.writeInt(data.length);
        file.writeBytes(type);
        file.write(data);
        file.writeInt((int) crc.getValue());
    }
}
