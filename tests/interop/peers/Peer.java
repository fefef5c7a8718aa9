import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.SchemaCompatibility.SchemaCompatibilityType;
import org.apache.avro.SchemaFormatter;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryData;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.message.BinaryMessageEncoder;
import org.apache.avro.util.RandomData;

/** Does jobs with Java Avro. Each line of standard input is a job, and gets one line of output. */
public class Peer {
  private static final HexFormat HEX = HexFormat.of();

  public static void main(String[] arguments) throws IOException {
    var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    var out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    for (String line; (line = in.readLine()) != null; ) {
      out.println(run(line.split("\t", -1)));
    }
  }

  private static Object run(String[] job) throws IOException {
    return switch (job[0]) {
      case "recode" -> recode(new File(job[1]), new File(job[2]), job[3]);
      case "split" -> split(new File(job[1]), Long.parseLong(job[2]), Long.parseLong(job[3]));
      case "schema" -> SchemaNormalization.parsingFingerprint64(parse(job[1])) + " " + parse(job[1]);
      case "resolve" -> json(parse(job[2]), read(parse(job[1]), parse(job[2]), job[3]));
      case "evolve" -> evolve(parse(job[1]), parse(job[2]), job[3].split(" "));
      case "rewrite" -> rewrite(parse(job[1]), parse(job[2]), job[3].split(" "));
      case "compare" -> Integer.signum(BinaryData.compare(HEX.parseHex(job[2]), 0, HEX.parseHex(job[3]), 0, parse(job[1])));
      case "message" -> message(parse(job[1]), job[2]);
      case "pretty" -> HEX.formatHex(SchemaFormatter.format("json/pretty", parse(job[1])).getBytes(StandardCharsets.UTF_8));
      case "random" -> random(parse(job[1]), Long.parseLong(job[2]));
      default -> throw new IllegalArgumentException(job[0]);
    };
  }

  private static Schema parse(String json) {
    return new Schema.Parser().parse(json);
  }

  private static Object read(Schema writer, Schema reader, String hex) throws IOException {
    return read(writer, reader, hex, false);
  }

  private static Object read(Schema writer, Schema reader, String hex, boolean fast) throws IOException {
    var decoder = DecoderFactory.get().binaryDecoder(HEX.parseHex(hex), null);
    return new GenericDatumReader<>(writer, reader, new GenericData().setFastReaderEnabled(fast)).read(null, decoder);
  }

  /** Gives the checker's verdict, and then each value encoded anew, or "failed" if either reader fails. */
  private static String evolve(Schema writer, Schema reader, String[] values) throws IOException {
    var answers = new StringBuilder();
    try {
      var verdict = SchemaCompatibility.checkReaderWriterCompatibility(reader, writer).getType();
      answers.append(verdict == SchemaCompatibilityType.COMPATIBLE);
    } catch (RuntimeException refusal) {
      answers.append(false);
    }
    for (String hex : values) {
      try {
        read(writer, reader, hex, true);
        var bytes = new ByteArrayOutputStream();
        Object value = read(writer, reader, hex, false);
        new GenericDatumWriter<>(reader).write(value, EncoderFactory.get().directBinaryEncoder(bytes, null));
        answers.append('\t').append(HEX.formatHex(bytes.toByteArray()));
      } catch (RuntimeException failure) {
        answers.append("\tfailed");
      }
    }
    return answers.toString();
  }

  /** The same with the aliases applied once, as specified. Java's readers can apply them twice. */
  private static String rewrite(Schema writer, Schema reader, String[] values) throws IOException {
    Schema rewritten;
    try {
      rewritten = Schema.applyAliases(writer, reader);
    } catch (RuntimeException failure) {
      return "false" + "\tfailed".repeat(values.length);
    }
    return evolve(rewritten, parse(reader.toString().replaceAll(",\"aliases\":\\[[^]]*]", "")), values);
  }

  private static String json(Schema schema, Object value) throws IOException {
    var bytes = new ByteArrayOutputStream();
    Encoder encoder = EncoderFactory.get().jsonEncoder(schema, bytes);
    new GenericDatumWriter<>(schema).write(value, encoder);
    encoder.flush();
    return bytes.toString(StandardCharsets.UTF_8);
  }

  private static String random(Schema schema, long seed) throws IOException {
    var values = new StringBuilder();
    for (Object value : new RandomData(schema, 5, seed)) {
      values.append(json(schema, value)).append(' ');
    }
    return values.toString();
  }

  private static String message(Schema schema, String hex) throws IOException {
    ByteBuffer message = new BinaryMessageEncoder<>(GenericData.get(), schema).encode(read(schema, schema, hex));
    return HEX.formatHex(message.array(), message.position(), message.limit());
  }

  /** Decodes every record of one file, and writes it to another. Gives the first one's codec. */
  private static String recode(File source, File target, String codec) throws IOException {
    try (var reader = new DataFileReader<>(source, new GenericDatumReader<>());
        var writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
      writer.setCodec(CodecFactory.fromString(codec)).create(reader.getSchema(), target);
      for (Object record : reader) {
        writer.append(record);
      }
      return reader.getMetaString("avro.codec");
    }
  }

  /** Counts the records of a split, as Hadoop's input format reads it. */
  private static int split(File file, long start, long end) throws IOException {
    try (var reader = new DataFileReader<>(file, new GenericDatumReader<>())) {
      int count = 0;
      for (reader.sync(start); reader.hasNext() && !reader.pastSync(end); reader.next()) {
        count++;
      }
      return count;
    }
  }
}
