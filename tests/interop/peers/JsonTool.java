import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

/** The benchmark's stand-in for avro-tools.jar: {@code tojson FILE} and {@code fromjson SCHEMA FILE}. */
public class JsonTool {
  public static void main(String[] words) throws IOException {
    try (var input = new BufferedInputStream(new FileInputStream(words[words.length - 1]))) {
      if (words[0].equals("tojson")) {
        print(new DataFileStream<>(input, new GenericDatumReader<>()));
      } else {
        store(new Schema.Parser().parse(new File(words[1])), input);
      }
    }
  }

  private static void print(DataFileStream<Object> file) throws IOException {
    var json = EncoderFactory.get().jsonEncoder(file.getSchema(), System.out);
    var printer = new GenericDatumWriter<>(file.getSchema());
    for (Object record = null; file.hasNext(); ) {
      record = file.next(record);
      printer.write(record, json);
    }
    json.flush();
  }

  private static void store(Schema schema, InputStream text) throws IOException {
    var json = DecoderFactory.get().jsonDecoder(schema, text);
    var parser = new GenericDatumReader<>(schema);
    try (var file = new DataFileWriter<>(new GenericDatumWriter<>()).create(schema, System.out)) {
      for (Object record = null; ; ) {
        try {
          record = parser.read(record, json);
        } catch (EOFException end) {
          return;
        }
        file.append(record);
      }
    }
  }
}
