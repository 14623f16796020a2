package dev.orrery.protocols;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.BadInputException;
import dev.orrery.Disk;
import dev.orrery.codec.Codec;
import dev.orrery.codec.DecodingException;
import dev.orrery.internal.util.input.JsonFormat;
import dev.orrery.internal.util.input.JsonInput;
import dev.orrery.internal.util.input.TextInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Keeps whole snapshots on their initiator's disk, one to a file under {@code snapshots/}. A file
 * appears atomically and carries a version and a checksum. Instances are immutable, and belong in a
 * constant.
 *
 * @param <S> a node's state
 * @param <M> the messages
 */
public final class SnapshotStore<S, M> {
  private static final String DIRECTORY = "snapshots";
  private static final String UNFINISHED = DIRECTORY + "/unfinished";
  private static final Pattern NAME = Pattern.compile("([0-9]{1,9})-([0-9]{1,18})\\.jsonl");

  /** A node's part as it travels, with the snapshot that the node resumed from. */
  record Share<S, M>(@Nullable SnapshotId resumedFrom, Snapshot.Part<S, M> part) {}

  final Codec<S> states;
  final Codec<Share<S, M>> shares;
  private final Codec<Snapshot<S, M>> snapshots;

  /** A store for nodes with these states and messages. */
  public SnapshotStore(Codec<S> states, Codec<M> messages) {
    this.states = states;
    this.shares = Codec.generic(Share.class, states, messages);
    this.snapshots = Codec.generic(Snapshot.class, states, messages);
  }

  /** The name of a snapshot's file on its initiator's disk. */
  public static String fileOf(SnapshotId id) {
    return DIRECTORY + "/" + id.life() + "-" + id.number() + ".jsonl";
  }

  /** The files of the snapshots on a disk, oldest first. */
  public static List<String> files(Disk disk) {
    return disk.list(DIRECTORY).stream()
        .map(NAME::matcher)
        .filter(Matcher::matches)
        .sorted(
            Comparator.comparingLong((Matcher name) -> Long.parseLong(name.group(1)))
                .thenComparingLong(name -> Long.parseLong(name.group(2))))
        .map(name -> DIRECTORY + "/" + name.group())
        .toList();
  }

  /**
   * The newest snapshot on a disk.
   *
   * @throws BadInputException if its file is damaged
   */
  public Optional<Snapshot<S, M>> latest(Disk disk) {
    List<String> files = files(disk);
    return files.isEmpty()
        ? Optional.empty()
        : Optional.of(read(disk, files.get(files.size() - 1)));
  }

  /**
   * Reads a snapshot from a node's disk.
   *
   * @throws BadInputException if the file is damaged, or of another version or type
   */
  public Snapshot<S, M> read(Disk disk, String file) {
    return parse(file, disk.read(file));
  }

  /**
   * Reads a snapshot from a real file.
   *
   * @throws BadInputException if the file is missing, damaged, or of another version or type
   */
  public Snapshot<S, M> read(Path file) {
    try {
      return parse(file.toString(), Files.readAllBytes(file));
    } catch (IOException e) {
      throw new BadInputException(file + ": cannot be read (" + e + ")", e);
    }
  }

  /**
   * Stores a snapshot durably, and only then removes those beyond the newest {@code keep}.
   *
   * @param syncTop whether the directory's own name may not be durable yet
   */
  void write(Disk disk, Snapshot<S, M> snapshot, int keep, boolean syncTop) {
    String body = snapshots.encode(snapshot);
    ObjectNode header = JsonFormat.SNAPSHOT.header().put("crc32c", checksum(body));
    disk.write(UNFINISHED, (header + "\n" + body + "\n").getBytes(UTF_8));
    disk.sync(UNFINISHED);
    disk.rename(UNFINISHED, fileOf(snapshot.id()));
    disk.syncDirectory(DIRECTORY);
    if (syncTop) {
      disk.syncDirectory("");
    }
    if (keep != Integer.MAX_VALUE) {
      List<String> files = files(disk);
      files.subList(0, Math.max(0, files.size() - keep)).forEach(disk::delete);
    }
  }

  private Snapshot<S, M> parse(String file, byte[] bytes) {
    List<String> lines =
        new String(bytes, UTF_8)
            .replaceFirst("^\\uFEFF", "")
            .lines()
            .map(String::strip)
            .filter(line -> !line.isEmpty())
            .toList();
    // The body may be longer than the limit for a line, and its checksum is of its very characters.
    TextInput first = TextInput.of(file, lines.isEmpty() ? "" : lines.get(0));
    JsonNode header = new JsonInput(first).header(JsonFormat.SNAPSHOT);
    if (lines.size() != 2 || !header.path("crc32c").asText().equals(checksum(lines.get(1)))) {
      throw new BadInputException(file + ": this snapshot is damaged; its checksum is wrong");
    }
    try {
      return snapshots.decode(lines.get(1));
    } catch (DecodingException e) {
      throw new BadInputException(file + ": this snapshot holds other types: " + e.getMessage(), e);
    }
  }

  private static String checksum(String body) {
    CRC32C crc = new CRC32C();
    crc.update(body.getBytes(UTF_8));
    return HexFormat.of().toHexDigits((int) crc.getValue());
  }
}
