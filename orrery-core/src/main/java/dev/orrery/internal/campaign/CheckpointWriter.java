package dev.orrery.internal.campaign;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.BadInputException;
import dev.orrery.Seeds;
import dev.orrery.internal.util.input.Words;
import dev.orrery.internal.util.values.Mix;
import dev.orrery.internal.util.values.Text;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps a running campaign's {@link CampaignFile}, so that a kill at any moment loses no block. */
public final class CheckpointWriter implements AutoCloseable {
  private final Path path;
  private final RandomAccessFile file;
  private long blocks;

  private CheckpointWriter(Path path) throws IOException {
    this.path = path;
    this.file = new RandomAccessFile(path.toFile(), "rw");
  }

  /** The seed of an unfinished campaign in a folder whose terms are these, the seed aside. */
  public static OptionalLong unfinishedSeed(Path folder, CampaignSpec.Terms terms) {
    for (Path path : Files.isDirectory(folder) ? CampaignFile.in(folder) : List.<Path>of()) {
      try (CampaignFile stored = new CampaignFile(path)) {
        String seed = stored.header.terms().seed();
        CampaignSpec.Terms wanted =
            new CampaignSpec.Terms(
                terms.system(), terms.parameters(), seed, terms.runs(), terms.keepsGoing());
        if (stored.header.terms().equals(wanted)
            && stored.header.shard().of() == 1
            && !CampaignFile.isFinished(path)
            && !isInUse(path)) {
          return OptionalLong.of(Seeds.parse(seed));
        }
      } catch (BadInputException | IOException e) {
        // A file that cannot be read is not one to resume, and a fresh seed leaves it alone.
      }
    }
    return OptionalLong.empty();
  }

  private static boolean isInUse(Path path) throws IOException {
    try (CheckpointWriter checkpoint = new CheckpointWriter(path)) {
      return checkpoint.tryLock() == null;
    }
  }

  /** Opens a campaign's file, and hands over the blocks of an unfinished earlier attempt. */
  static CheckpointWriter open(
      Path folder,
      CampaignFile.Header header,
      Consumer<CampaignFile.Line> earlier,
      Consumer<String> remarks) {
    Path path = folder.resolve(Words.fileName(stem(header)) + CampaignFile.ENDING);
    try {
      Files.createDirectories(folder);
      CheckpointWriter checkpoint = new CheckpointWriter(path);
      try {
        checkpoint.takeOver(header, earlier, remarks);
        return checkpoint;
      } catch (IOException | RuntimeException e) {
        checkpoint.close();
        throw e;
      }
    } catch (IOException e) {
      throw unwritable(path, e);
    }
  }

  /** Campaigns that differ in more than their code have files of their own. */
  private static String stem(CampaignFile.Header header) {
    CampaignSpec.Terms terms = header.terms();
    Campaign.Shard shard = header.shard();
    String part = shard.of() == 1 ? "" : "-shard-" + shard.number() + "-of-" + shard.of();
    String rest = Mix.hex(Mix.text(CampaignFile.line(terms))).substring(0, 6);
    return terms.system() + "-" + terms.seed() + "-" + rest + part;
  }

  private void takeOver(
      CampaignFile.Header header, Consumer<CampaignFile.Line> earlier, Consumer<String> remarks)
      throws IOException {
    FileLock first = lock();
    dropTornLine();
    boolean resumes = file.length() > 0 && !CampaignFile.isFinished(path);
    if (resumes) {
      try (CampaignFile stored = new CampaignFile(path)) {
        resumes = stored.header.equals(header);
        for (var line = resumes ? stored.next() : null; line != null; line = stored.next()) {
          blocks++;
          earlier.accept(line);
        }
      }
      remarks.accept(
          resumes
              ? "resuming " + path + " after " + Text.count(blocks, "block")
              : "the code or the options have changed since " + path + " began; starting afresh");
    }
    // Closing any handle on a file drops the process's locks on it, and reading has done that.
    first.release();
    lock();
    file.setLength(resumes ? file.length() : 0);
    file.seek(file.length());
    if (!resumes) {
      append(CampaignFile.line(header));
    }
  }

  private FileLock lock() throws IOException {
    FileLock lock = tryLock();
    if (lock == null) {
      throw new BadInputException(path + ": this campaign is already running");
    }
    return lock;
  }

  private @Nullable FileLock tryLock() throws IOException {
    try {
      // A byte far past the end, so that readers are not shut out where locks are mandatory.
      return file.getChannel().tryLock(Long.MAX_VALUE - 1, 1, false);
    } catch (OverlappingFileLockException e) {
      return null;
    }
  }

  private void dropTornLine() throws IOException {
    long length = file.length();
    for (; length > 0; length--) {
      file.seek(length - 1);
      if (file.read() == '\n') {
        break;
      }
    }
    file.setLength(length);
  }

  void add(CampaignFile.Line line) {
    append(CampaignFile.line(line));
    blocks++;
  }

  /** Empties the file and lets go of it. */
  void discard() {
    try (file) {
      file.setLength(0);
    } catch (IOException e) {
      throw unwritable(path, e);
    }
  }

  void finish() {
    append(CampaignFile.endLine(blocks));
  }

  private void append(String line) {
    try {
      file.write((line + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      throw unwritable(path, e);
    }
  }

  private static BadInputException unwritable(Path path, IOException e) {
    return new BadInputException(path + ": cannot be written (" + e + ")", e);
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw unwritable(path, e);
    }
  }
}
