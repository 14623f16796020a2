package dev.orrery.internal.campaign;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.BadInputException;
import dev.orrery.internal.search.run.Plan;
import dev.orrery.internal.util.input.Jackson;
import dev.orrery.internal.util.input.JsonFormat;
import dev.orrery.internal.util.input.JsonInput;
import dev.orrery.internal.util.input.TextInput;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A shard's record of its blocks, as JSON Lines: a header, a line for each block as it ends, and a
 * last line once the results are out. Resuming and merging both read it.
 */
final class CampaignFile implements AutoCloseable {
  static final String ENDING = ".campaign";

  /** The first line. Only files with equal ones, the shard aside, are parts of one campaign. */
  record Header(
      String format,
      int version,
      CampaignSpec.Terms terms,
      Campaign.Shard shard,
      boolean shrinks,
      String code) {
    Header {
      requireNonNull(terms);
      requireNonNull(shard);
      requireNonNull(code);
    }

    static Header of(CampaignSpec spec, Campaign.Shard shard, boolean shrinks) {
      return new Header(
          JsonFormat.CAMPAIGN.name(),
          JsonFormat.CAMPAIGN.version(),
          spec.terms(),
          shard,
          shrinks,
          CodeFingerprint.of(spec.subject()));
    }
  }

  /** A block, and the seconds of searching until it ended, over all sittings. */
  record Line(double seconds, @JsonProperty("harvest") BlockResult blockResult) {
    Line {
      requireNonNull(blockResult);
    }
  }

  private static final Pattern END = Pattern.compile("\\{\"end\":([0-9]{1,18})}");

  private final Path path;
  private final TextInput lines;
  private final JsonInput json;
  final Header header;
  private long count;
  private boolean ended;

  /** Opens a file for reading. */
  CampaignFile(Path path) {
    this.path = path;
    this.lines = TextInput.open(path);
    this.json = new JsonInput(lines);
    try {
      this.header = bind(json.header(JsonFormat.CAMPAIGN), Header.class);
    } catch (BadInputException e) {
      lines.close();
      throw e;
    }
  }

  /** The campaign files in a folder. */
  static List<Path> in(Path folder) {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(ENDING)).sorted().toList();
    } catch (IOException e) {
      throw new BadInputException(folder + ": this is not a folder that can be read", e);
    }
  }

  static String endLine(long blocks) {
    return "{\"end\":" + blocks + "}";
  }

  /** Whether a file has its last line, which takes no reading of the others. */
  static boolean isFinished(Path path) {
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
      byte[] tail = new byte[(int) Math.min(file.length(), 256)];
      file.seek(file.length() - tail.length);
      file.readFully(tail);
      return END.matcher(new String(tail, UTF_8)).find();
    } catch (IOException e) {
      throw new BadInputException(path + ": cannot be read (" + e + ")", e);
    }
  }

  Path path() {
    return path;
  }

  /** The next block, or null at the end. */
  @Nullable Line next() {
    ObjectNode record = ended ? null : json.nextRecord();
    if (record != null && !record.has("end")) {
      count++;
      Line line = bind(record, Line.class);
      if (line.blockResult.block() % header.shard.of() != header.shard.firstBlock()) {
        throw lines.error(
            "block " + line.blockResult.block() + " is not one of shard " + header.shard);
      }
      return line;
    } else if (record != null && record.path("end").asLong(-1) != count) {
      throw lines.error("the file should have " + record.path("end") + " blocks, and has " + count);
    }
    ended = true;
    return null;
  }

  private <T extends Record> T bind(ObjectNode record, Class<T> type) {
    try {
      record.findValues("plan").forEach(Plan::complete);
      return Jackson.COMPLETE.forType(type).readValue(record);
    } catch (IOException e) {
      throw lines.error("the line is damaged");
    }
  }

  /** A record, such as a header or a block, as a line of the file, without its ending. */
  static String line(Record value) {
    try {
      return Jackson.MAPPER.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    lines.close();
  }
}
