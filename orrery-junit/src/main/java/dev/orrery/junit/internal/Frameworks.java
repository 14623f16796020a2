package dev.orrery.junit.internal;

import dev.orrery.internal.api.ProgramTerms.ClassPath;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The class path and the engines that run some tests. A build tool adds JUnit's launcher and
 * engines itself, so a user's class path often lacks them, and they must be of the user's version.
 * Those that the command carries fill in where they fit; else the right ones are fetched.
 */
record Frameworks(ClassPath classPath, List<String> engines) {
  private static final String JUPITER = "org.junit.jupiter.engine.JupiterTestEngine";
  private static final String VINTAGE = "org.junit.vintage.engine.VintageTestEngine";
  private static final String LAUNCHER = "org.junit.platform.launcher.Launcher";
  private static final String JUNIT_4 = "junit.runner.Version";

  /** Those of a JVM that runs tests of Jupiter itself. */
  static final Frameworks OF_THIS_JVM =
      new Frameworks(new ClassPath(List.of(), List.of()), List.of(JUPITER));

  /** The numbers of a release that decide what it works with. */
  private record Version(int major, int minor, String text) {
    static Optional<Version> parse(String text) {
      String[] parts = text.split("\\D", -1);
      return text.matches("\\d{1,4}\\.\\d{1,4}(\\D.*)?")
          ? Optional.of(new Version(Integer.parseInt(parts[0]), Integer.parseInt(parts[1]), text))
          : Optional.empty();
    }

    boolean isBefore(int otherMajor, int otherMinor) {
      return major == otherMajor && minor < otherMinor;
    }

    /** Platform 1.x goes with Jupiter and Vintage 5.x. */
    String ofEngines() {
      return text.replaceFirst("^1\\.", "5.");
    }
  }

  /** Completes what the user's own loader has, or takes this JVM's if there is no such loader. */
  static Frameworks of(ClassLoader loader) {
    List<Path> entries =
        loader instanceof URLClassLoader own
            ? Stream.of(own.getURLs()).map(Frameworks::path).filter(e -> !isTooOld(e)).toList()
            : List.of();
    try (URLClassLoader users = new URLClassLoader(urls(entries), null)) {
      Optional<Version> platform =
          entries.stream()
              .filter(entry -> title(entry).equals("junit-platform-commons"))
              .findFirst()
              .flatMap(Frameworks::version);
      return platform.isEmpty() || fitsOurs(platform.get())
          ? new Frameworks(
              new ClassPath(entries, List.of()),
              Stream.of(JUPITER, VINTAGE).filter(engine -> has(loader, engine)).toList())
          : completed(entries, users, platform.get());
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Frameworks completed(List<Path> entries, ClassLoader users, Version platform) {
    List<String> engines = new ArrayList<>();
    List<String> missing = new ArrayList<>();
    if (!has(users, LAUNCHER)) {
      missing.add("org.junit.platform:junit-platform-launcher:" + platform.text);
    }
    if (has(users, Test.class.getName())) {
      engines.add(JUPITER);
      if (!has(users, JUPITER)) {
        missing.add("org.junit.jupiter:junit-jupiter-engine:" + platform.ofEngines());
      }
    }
    if (has(users, JUNIT_4)) {
      engines.add(VINTAGE);
      if (!has(users, VINTAGE)) {
        missing.add("org.junit.vintage:junit-vintage-engine:" + platform.ofEngines());
      }
    }
    return new Frameworks(new ClassPath(entries, missing), engines);
  }

  private static boolean fitsOurs(Version platform) {
    return Version.parse(Objects.toString(Test.class.getPackage().getImplementationVersion(), ""))
        .filter(ours -> platform.ofEngines().startsWith(ours.major + "." + ours.minor + "."))
        .isPresent();
  }

  /**
   * A JUnit that the launcher cannot drive gives way to the command's own, which runs its tests.
   */
  private static boolean isTooOld(Path entry) {
    String title = title(entry);
    Optional<Version> version = version(entry);
    if (title.matches("junit-(platform|jupiter|vintage).*")) {
      return version.filter(own -> own.isBefore(1, 8) || own.isBefore(5, 8)).isPresent();
    }
    return String.valueOf(entry.getFileName())
        .matches("junit(-dep)?-(3\\..*|4\\.(\\d|1[01])(\\D.*)?)\\.jar");
  }

  private static boolean has(ClassLoader loader, String className) {
    return loader.getResource(className.replace('.', '/') + ".class") != null;
  }

  private static String title(Path entry) {
    return attribute(entry, Attributes.Name.IMPLEMENTATION_TITLE);
  }

  private static Optional<Version> version(Path entry) {
    return Version.parse(attribute(entry, Attributes.Name.IMPLEMENTATION_VERSION));
  }

  private static String attribute(Path entry, Attributes.Name name) {
    try (JarFile jar = new JarFile(entry.toFile())) {
      Manifest manifest = jar.getManifest();
      return manifest == null ? "" : Objects.toString(manifest.getMainAttributes().get(name), "");
    } catch (IOException notAJar) {
      return "";
    }
  }

  private static URL[] urls(List<Path> entries) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path entry : entries) {
      urls.add(entry.toUri().toURL());
    }
    return urls.toArray(URL[]::new);
  }

  private static Path path(URL url) {
    try {
      return Path.of(url.toURI());
    } catch (URISyntaxException e) {
      return Path.of(url.getPath());
    }
  }
}
