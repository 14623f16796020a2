package dev.orrery.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.spi.ToolProvider;
import org.apache.spark.launcher.JavaModuleOptions;

/** A standalone master and its workers on loopback, from the jars on the test's class path. */
final class Cluster implements AutoCloseable {
  private static final String LOOPBACK = "127.0.0.1";
  private static final Duration PATIENCE = Duration.ofMinutes(4);

  private final Path home;
  private final List<String> applicationJars = new ArrayList<>();
  private final List<Process> processes = new ArrayList<>();
  private final int port;

  Cluster(Path home) throws IOException {
    this.home = home;
    Files.createDirectories(home.resolve("jars"));
    Files.createFile(home.resolve("RELEASE"));
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (!entry.isEmpty() && Files.exists(Path.of(entry))) {
        install(Path.of(entry));
      }
    }
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
  }

  /** Spark's home gets none of Orrery, which must reach the executors as a user's jars would. */
  private void install(Path entry) throws IOException {
    String name = entry.getFileName().toString();
    if (Files.isDirectory(entry)) {
      String jar = home.resolve("application-" + applicationJars.size() + ".jar").toString();
      ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
      assertThat(tool.run(System.out, System.err, "cf", jar, "-C", entry.toString(), ".")).isZero();
      applicationJars.add(jar);
      return;
    }
    if (name.matches("(orrery-|picocli|asm-|jackson-(core|databind|annotations)-2).*")) {
      applicationJars.add(entry.toString());
    }
    if (!name.matches("(orrery-|picocli).*") && !Files.exists(home.resolve("jars/" + name))) {
      Files.createSymbolicLink(home.resolve("jars").resolve(name), entry);
    }
  }

  String url() {
    return "spark://" + LOOPBACK + ":" + port;
  }

  void startMaster() throws Exception {
    start("master", "master.Master", "--host", LOOPBACK, "--port", "" + port, "--webui-port", "0");
    await(() -> log("master").contains("ALIVE"));
  }

  Process startWorker(String name) throws IOException {
    String options = "--host " + LOOPBACK + " --cores 1 --memory 1g --webui-port 0 --work-dir";
    List<String> arguments = new ArrayList<>(List.of(options.split(" ", -1)));
    arguments.addAll(List.of(home.resolve(name).toString(), url()));
    return start(name, "worker.Worker", arguments.toArray(String[]::new));
  }

  /** Starts the class that the {@code spark-submit} script starts. */
  Process submit(String name, String... arguments) throws IOException {
    List<String> all = new ArrayList<>(List.of("--master", url()));
    all.addAll(List.of("--class", SparkCampaign.class.getName()));
    all.addAll(
        List.of("--jars", String.join(",", applicationJars.subList(1, applicationJars.size()))));
    for (String setting :
        List.of(
            "spark.ui.enabled=false",
            "spark.cores.max=2",
            "spark.driver.host=" + LOOPBACK,
            "spark.scheduler.minRegisteredResourcesRatio=1",
            "spark.scheduler.maxRegisteredResourcesWaitingTime=120s",
            "spark.executor.extraJavaOptions=-XX:TieredStopAtLevel=1")) {
      all.addAll(List.of("--conf", setting));
    }
    all.add(applicationJars.get(0));
    all.addAll(List.of(arguments));
    return start(name, "SparkSubmit", all.toArray(String[]::new));
  }

  private Process start(String name, String main, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx1g"));
    command.add("-Dspark.master.rest.enabled=false");
    command.addAll(List.of("-cp", home.resolve("jars") + "/*", "org.apache.spark.deploy." + main));
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectOutput(home.resolve(name + ".out").toFile())
            .redirectError(home.resolve(name + ".log").toFile());
    builder
        .environment()
        .putAll(
            Map.of(
                "SPARK_HOME",
                home.toString(),
                "SPARK_LOCAL_DIRS",
                home.resolve("local").toString(),
                "SPARK_LOCAL_IP",
                LOOPBACK,
                "SPARK_LOCAL_HOSTNAME",
                LOOPBACK,
                "SPARK_SCALA_VERSION",
                "2.13",
                "JAVA_HOME",
                System.getProperty("java.home")));
    Process process = builder.start();
    processes.add(process);
    return process;
  }

  String log(String name) throws IOException {
    return Files.readString(home.resolve(name + ".log"));
  }

  List<String> output(String name) throws IOException {
    return Files.readAllLines(home.resolve(name + ".out"));
  }

  static void await(Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.call()) {
      assertThat(deadline - System.nanoTime()).as("time left to wait").isPositive();
      Thread.sleep(20);
    }
  }

  /** Kills a process and all below it, as the loss of its machine would. */
  static void kill(Process process) {
    List<ProcessHandle> below = process.descendants().toList();
    process.destroyForcibly().onExit().join();
    below.forEach(ProcessHandle::destroyForcibly);
  }

  @Override
  public void close() {
    for (int i = processes.size() - 1; i >= 0; i--) {
      kill(processes.get(i));
    }
  }
}
