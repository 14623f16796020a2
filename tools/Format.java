import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Checks, or with {@code format=true} rewrites, the layout of the Java files below the working
 * directory. Files that have not changed since the last clean pass are skipped.
 */
final class Format {
  private Format() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Path formatter = Path.of(args[0]);
    boolean rewrite = args[1].equals("format=true");
    Path stamp = formatter.resolveSibling("formatted");
    FileTime started = FileTime.from(Instant.now());
    List<String> files = changedSince(stamp);
    if (files.isEmpty()) {
      return;
    }
    if (run(formatter, rewrite, Files.write(stamp.resolveSibling("unformatted"), files)) != 0) {
      System.err.println("To lay out the files above, run: mvn -N validate -Dformat");
      System.exit(1);
    }
    Files.setLastModifiedTime(Files.writeString(stamp, ""), started);
  }

  private static List<String> changedSince(Path stamp) throws IOException {
    long since = Files.exists(stamp) ? Files.getLastModifiedTime(stamp).toMillis() : 0;
    try (Stream<Path> files = Files.walk(Path.of(""))) {
      return files
          .filter(file -> file.toString().endsWith(".java") && !isGenerated(file))
          .filter(file -> file.toFile().lastModified() >= since)
          .map(Path::toString)
          .toList();
    }
  }

  private static boolean isGenerated(Path file) {
    for (Path part : file) {
      if (List.of("target", "node_modules").contains(part.toString())) {
        return true;
      }
    }
    return false;
  }

  private static int run(Path formatter, boolean rewrite, Path fileList)
      throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command = new ArrayList<>(List.of(java, "-XX:TieredStopAtLevel=1", "-jar"));
    command.add(formatter.toString());
    command.addAll(rewrite ? List.of("--replace") : List.of("--dry-run", "--set-exit-if-changed"));
    command.add("@" + fileList);
    return new ProcessBuilder(command).inheritIO().start().waitFor();
  }
}
