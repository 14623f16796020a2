package dev.orrery.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.orrery.ThisHost;
import dev.orrery.World;
import dev.orrery.internal.exec.ChildJvm;
import dev.orrery.junit.InHostJvm;
import dev.orrery.junit.Scenario;
import dev.orrery.junit.Simulate;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.DisabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** JUnit's own features, on tests that declare hosts. The samples are run from here. */
class JUnitFeaturesTest {
  private static final String PASSED = "SUCCESSFUL";

  @TempDir Path out;

  private static void below(int limit, int value, World world) {
    world.host("a", () -> ThisHost.get().always("small", value < limit));
  }

  static final class Samples {
    @ParameterizedTest
    @ValueSource(ints = {1, 5})
    @Simulate(runs = 2)
    void parameterized(int value, World world) {
      below(3, value, world);
    }

    @RepeatedTest(2)
    @Simulate(runs = 2)
    void repeated(World world) {
      below(3, 1, world);
    }

    @Simulate
    void assumes(World world) {
      assumeTrue(Boolean.getBoolean("sample.unset"), "it needs a setting");
    }

    @Scenario
    void assumesLater(World world) {
      below(3, 1, world);
      world.script().startAll();
      assumeTrue(Boolean.getBoolean("sample.unset"), "it needs a setting");
    }

    @Simulate(runs = 2)
    @DisabledIf("always")
    void switchedOnByConfiguration(World world) {
      below(3, 1, world);
    }

    static boolean always() {
      return true;
    }

    @TestFactory
    @InHostJvm
    Stream<DynamicTest> made() {
      Runs.passes(world -> below(3, 1, world), 1);
      return Stream.of(1, 5)
          .map(n -> dynamicTest("of " + n, () -> Runs.passes(world -> below(3, n, world), 1)));
    }
  }

  @ParameterizedClass
  @ValueSource(ints = {1, 2, 5, 6})
  static final class PerClass {
    @Parameter int value;

    @Simulate(runs = 2)
    void small(World world) {
      below(3, value, world);
    }
  }

  @Test
  void aTemplateGetsAWorldInEachInvocation() {
    Launched found = Launched.run(Samples.class, "parameterized", out).ended(PASSED, "FAILED");
    Launched again = Launched.run(Samples.class, "parameterized", out, found.replay(1));
    assertThat(again.ended("ABORTED", "FAILED").message(1)).contains("violated again");
    Launched.run(Samples.class, "repeated", out).ended(PASSED, PASSED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"assumes", "assumesLater"})
  void aFailedAssumptionSkips(String method) {
    assertThat(Launched.run(Samples.class, method, out).ended("ABORTED").message(0))
        .contains("it needs a setting");
  }

  @Test
  void eachInvocationOfAClassHasItsOwnFiles() throws IOException {
    Launched found =
        Launched.run(PerClass.class, "", out).ended(PASSED, PASSED, "FAILED", "FAILED");
    try (Stream<Path> files = Files.walk(out)) {
      assertThat(files.map(file -> String.valueOf(file.getFileName())))
          .contains("small-1.html", "small-2.html", "small-3.jsonl", "small-4.jsonl");
    }
    Launched.run(PerClass.class, "", out, found.replay(2))
        .ended("ABORTED", "ABORTED", "FAILED", "ABORTED");
  }

  @Test
  void configurationParametersReachTheJvmOfHosts() {
    String setting = "junit.jupiter.conditions.deactivate=org.junit.*DisabledIfCondition";
    Launched.run(Samples.class, "switchedOnByConfiguration", out, setting).ended(PASSED);
  }

  @Test
  void aFactoryAndItsTestsRunInTheJvmOfHosts() {
    Launched launched = Launched.run(Samples.class, "made", out).ended(PASSED, "FAILED");
    assertThat(launched.endings.get(1).name()).isEqualTo("of 5");
    assertThat(launched.message(1)).contains("VIOLATED  small");
  }

  /** An agent, and a program that runs a test which needs the options of its JVM. */
  public static final class WithOptions {
    private static boolean hasAgent;

    public static void premain(String options) {
      hasAgent = true;
    }

    public static void main(String[] args) {
      Launched.run(WithOptions.class, "", Path.of(args[0])).ended(PASSED, PASSED);
    }

    /** As cglib does. The loader cannot then be used for another run. */
    @Simulate(runs = 2)
    void definesAClassInItsOwnLoader() throws ReflectiveOperationException {
      byte[] bytes = ClassFile.of().build(ClassDesc.of("Made"), _ -> {});
      Method define =
          ClassLoader.class.getDeclaredMethod(
              "defineClass", String.class, byte[].class, int.class, int.class);
      define.setAccessible(true);
      define.invoke(WithOptions.class.getClassLoader(), "Made", bytes, 0, bytes.length);
      assertEquals(Object.class, Class.forName("Made").getSuperclass());
    }

    @Simulate(runs = 1)
    void needsThem(World world) {
      assertThat(hasAgent).isTrue();
      world.host(
          "a",
          () -> {
            Object booted =
                Class.forName("jdk.internal.misc.VM").getMethod("isBooted").invoke(null);
            boolean added = ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent();
            ThisHost.get().always("it has them", booted.equals(true) && added);
          });
    }
  }

  @Test
  void exportsModulesAndAgentsReachTheJvmOfHosts() throws Exception {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().putValue("Premain-Class", WithOptions.class.getName());
    Path agent = out.resolve("agent.jar");
    new JarOutputStream(Files.newOutputStream(agent), manifest).close();
    Process jvm =
        new ProcessBuilder(
                ChildJvm.java(),
                "-XX:TieredStopAtLevel=1",
                "-javaagent:" + agent,
                "--add-exports",
                "java.base/jdk.internal.misc=ALL-UNNAMED",
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "--add-modules",
                "jdk.incubator.vector",
                "-cp",
                System.getProperty("java.class.path"),
                WithOptions.class.getName(),
                out.toString())
            .redirectErrorStream(true)
            .start();
    String said = new String(jvm.getInputStream().readAllBytes(), UTF_8);
    assertThat(jvm.waitFor()).as(said).isZero();
  }
}
