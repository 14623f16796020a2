package dev.orrery.suites.evaluate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.BadInputException;
import dev.orrery.internal.util.input.OutputFiles;
import dev.orrery.suites.internal.Folders;
import dev.orrery.trace.Trace;
import dev.orrery.tracefile.TraceFile;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Writes a bundle. It is gathered in a scratch directory, and put in place only when it is whole.
 * An earlier bundle is replaced, or moved aside if it records another violation. No other file is
 * touched.
 */
final class BundleWriter implements AutoCloseable {
  /**
   * A bundle that is in place.
   *
   * @param earlier where the bundle that was there before has gone, if it was kept
   */
  record Saved(String hash, Optional<Path> earlier) {}

  private final Path target;
  private final Path scratch;

  /** The first failure to add a file, which must not end the evaluation. */
  private final AtomicReference<@Nullable IOException> failure = new AtomicReference<>();

  BundleWriter(Path target) {
    this.target = target;
    OutputFiles.requireWritable(target);
    try {
      earlierFiles();
      scratch = Files.createTempDirectory("orrery-bundle");
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  /** The files of the earlier bundle, with the manifest last. */
  private List<String> earlierFiles() throws IOException {
    if (!Files.exists(target)) {
      return List.of();
    }
    List<String> files = new ArrayList<>(Manifest.files(target));
    Set<String> listed = new HashSet<>();
    if (Files.exists(target.resolve(Manifest.FILE), LinkOption.NOFOLLOW_LINKS)) {
      files.add(Manifest.FILE);
    }
    if (Files.isRegularFile(target.resolve(Manifest.FILE))) {
      listed.addAll(Manifest.parse(Manifest.storedText(target)).digests().keySet());
      listed.add(Manifest.FILE);
    }
    boolean bundle = listed.containsAll(List.of(BundleFormat.HEADER, BundleFormat.RESULTS));
    for (String name : files) {
      if (!bundle || !listed.contains(name)) {
        throw new BadInputException(
            "%s: a bundle needs a directory to itself, and this one holds %s; choose another"
                .formatted(target, name));
      }
    }
    return files;
  }

  /** Any thread may add a file. */
  void add(String name, byte[] content) {
    try {
      OutputFiles.write(scratch.resolve(name), out -> out.write(content));
    } catch (IOException e) {
      failure.compareAndSet(null, e);
    }
  }

  void add(ScenarioEvidence evidence) {
    add(
        BundleFormat.evidenceFile(evidence),
        BundleFormat.lines(evidence.entries(), BundleFormat.ENTRIES::encode));
  }

  /**
   * Completes the bundle.
   *
   * @param whole false if the evaluation was interrupted
   * @throws BadInputException if any of it could not be written
   */
  Saved finish(
      BundleFormat.Header header,
      List<WorkflowScenario> corpus,
      List<ScenarioResult> results,
      @Nullable Trace trace,
      boolean whole) {
    add(BundleFormat.HEADER, BundleFormat.lines(List.of(header), BundleFormat.HEADERS::encode));
    add(BundleFormat.CORPUS, BundleFormat.lines(corpus, BundleFormat.SCENARIOS::encode));
    add(BundleFormat.RESULTS, BundleFormat.lines(results, result -> result.toJson().toString()));
    if (!whole) {
      add(BundleFormat.INTERRUPTED, "The evaluation was interrupted.\n".getBytes(UTF_8));
    }
    IOException failed = failure.get();
    if (failed != null) {
      throw unwritable(failed);
    }
    try {
      if (trace != null) {
        TraceFile.write(trace, scratch.resolve(BundleFormat.TRACE));
      }
      Manifest manifest = Manifest.of(scratch);
      Optional<Path> earlier = clearTarget(manifest);
      fillTarget(manifest);
      return new Saved(manifest.hash(), earlier);
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  private Optional<Path> clearTarget(Manifest next) throws IOException {
    List<String> files = earlierFiles();
    Path aside = null;
    if (!files.isEmpty() && mustBeKept(next)) {
      aside = createDirectoryBeside();
      copy(files, target, aside);
    }
    for (String name : files) {
      Files.delete(target.resolve(name));
    }
    Folders.delete(target.resolve(BundleFormat.OUTPUT));
    return Optional.ofNullable(aside);
  }

  private void fillTarget(Manifest manifest) throws IOException {
    try {
      // First, so that a bundle that is cut off by a kill is still known for one.
      OutputFiles.write(
          target.resolve(Manifest.FILE), out -> out.write(manifest.text().getBytes(UTF_8)));
      copy(manifest.digests().keySet(), scratch, target);
    } catch (IOException e) {
      manifest.digests().keySet().forEach(name -> target.resolve(name).toFile().delete());
      target.resolve(Manifest.FILE).toFile().delete();
      throw e;
    }
  }

  private boolean mustBeKept(Manifest next) {
    try {
      Bundle earlier = Bundle.read(target);
      return new ResultSummary(earlier.results()).cause() == ScenarioResult.Cause.WORKFLOW_FAULT
          && !earlier.manifest().equals(next);
    } catch (Bundle.Damaged | BadInputException nobodyKnowsWhatItHolds) {
      return true;
    }
  }

  private Path createDirectoryBeside() throws IOException {
    for (int number = 1; ; number++) {
      try {
        return Files.createDirectory(Path.of(target.toRealPath() + ".earlier-" + number));
      } catch (FileAlreadyExistsException taken) {
        // The next number may be free.
      }
    }
  }

  private static void copy(Collection<String> names, Path from, Path to) throws IOException {
    for (String name : names) {
      OutputFiles.write(to.resolve(name), out -> Files.copy(from.resolve(name), out));
    }
  }

  private BadInputException unwritable(IOException e) {
    return new BadInputException(
        target + ": the bundle cannot be written (" + OutputFiles.cause(e) + ")", e);
  }

  @Override
  public void close() {
    try {
      Folders.delete(scratch);
    } catch (IOException e) {
      // A scratch directory that is left behind must not cost the verdict.
    }
  }
}
