package dev.orrery.suites.evaluate;

import static java.util.Objects.requireNonNull;

import dev.orrery.BadInputException;
import dev.orrery.suites.internal.Folders;
import dev.orrery.trace.Trace;
import dev.orrery.tracefile.TraceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a bundle in a scratch directory, and puts it in place only when it is whole. It replaces
 * an earlier bundle, and never any other file.
 */
final class BundleWriter implements AutoCloseable {
  private final Path target;
  private final Path scratch;

  BundleWriter(Path target) {
    this.target = target;
    try {
      Files.createDirectories(target);
      earlierFiles();
      scratch = Files.createTempDirectory("orrery-bundle");
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  private List<String> earlierFiles() throws IOException {
    Set<String> listed =
        Files.isRegularFile(target.resolve(Manifest.FILE))
            ? Manifest.parse(Manifest.storedText(target)).digests().keySet()
            : Set.of();
    boolean bundle = listed.contains(BundleFormat.HEADER);
    List<String> files = Manifest.files(target);
    for (String name : files) {
      if (!bundle || !listed.contains(name)) {
        throw new BadInputException(
            target
                + ": a bundle needs a directory to itself, and this one holds "
                + name
                + "; choose another");
      }
    }
    return files;
  }

  /** Any thread may add a file. */
  void add(String name, byte[] content) {
    try {
      Files.write(place(scratch, name), content);
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  void add(Dossier dossier) {
    add(
        BundleFormat.evidenceFile(dossier),
        BundleFormat.lines(dossier.entries(), BundleFormat.ENTRIES::encode));
  }

  /** Completes the bundle, and gives its hash. */
  String finish(
      BundleFormat.Header header,
      List<WorkflowScenario> corpus,
      List<Ruling> rulings,
      @Nullable Trace trace) {
    try {
      add(BundleFormat.HEADER, BundleFormat.lines(List.of(header), BundleFormat.HEADERS::encode));
      add(BundleFormat.CORPUS, BundleFormat.lines(corpus, BundleFormat.SCENARIOS::encode));
      add(BundleFormat.RESULTS, BundleFormat.lines(rulings, ruling -> ruling.toJson().toString()));
      if (trace != null) {
        TraceFile.write(trace, scratch.resolve(BundleFormat.TRACE));
      }
      Manifest manifest = Manifest.of(scratch);
      removeEarlier();
      // First, so that a bundle that is cut off now is still known for one, and can be replaced.
      Files.writeString(target.resolve(Manifest.FILE), manifest.text());
      for (String name : manifest.digests().keySet()) {
        Files.move(scratch.resolve(name), place(target, name));
      }
      return manifest.hash();
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  private void removeEarlier() throws IOException {
    for (String name : earlierFiles()) {
      Files.delete(target.resolve(name));
    }
    Folders.delete(target.resolve(BundleFormat.OUTPUT));
  }

  private static Path place(Path directory, String name) throws IOException {
    Path file = directory.resolve(name).toAbsolutePath();
    Files.createDirectories(requireNonNull(file.getParent()));
    return file;
  }

  private BadInputException unwritable(IOException e) {
    return new BadInputException(target + ": the bundle cannot be written (" + e + ")", e);
  }

  @Override
  public void close() {
    try {
      Folders.delete(scratch);
    } catch (IOException e) {
      throw unwritable(e);
    }
  }
}
