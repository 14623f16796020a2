package dev.orrery.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Result;
import dev.orrery.SystemDefinition;
import dev.orrery.junit.InHostJvm;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@InHostJvm
class JarredSystemTest {
  private static final String SOURCE =
      """
      public class Racy implements dev.orrery.SystemDefinition {
        static int count;

        public void define(dev.orrery.World world) {
          world.host("a", () -> {
            Thread other = new Thread(() -> count++);
            other.start();
            count++;
            other.join();
          });
        }
      }
      """;

  @Test
  void aLambdaIsTheUsersOwnCodeInAJarAsInAFolder(@TempDir Path folder) throws Exception {
    Path source = Files.writeString(folder.resolve("Racy.java"), SOURCE);
    Path classes = folder.resolve("classes");
    Path jar = folder.resolve("racy.jar");
    run("javac", "-cp", System.getProperty("java.class.path"), "-d", "" + classes, "" + source);
    run("jar", "cf", "" + jar, "-C", "" + classes, ".");

    Result jarred = search(jar);
    assertThat(jarred.text()).contains("data race", "Racy.count");
    assertThat(jarred.hash()).isEqualTo(search(classes).hash());
  }

  private Result search(Path code) throws Exception {
    try (var loader =
        new URLClassLoader(new URL[] {code.toUri().toURL()}, getClass().getClassLoader())) {
      return Runs.passes(
          (SystemDefinition) loader.loadClass("Racy").getConstructor().newInstance(), 24);
    }
  }

  private static void run(String tool, String... arguments) {
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
