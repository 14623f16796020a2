package dev.orrery.cli;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The files of a project that {@code orrery init} writes, for one job and one build tool. */
record Starter(Job job, Build build) {
  /** What the project tests. */
  enum Job {
    SAMPLER("On JDK 25 it runs both tests, and on JDK 17 the node test alone."),
    SERVICE("It needs Linux, a JDK 25 in JAVA_HOME, and mvn on the PATH."),
    FLAKY("It needs Linux, and a JDK 25 in JAVA_HOME."),
    PROTOCOL("It needs JDK 17 or later.");

    final String needs;

    Job(String needs) {
      this.needs = needs;
    }
  }

  /** What builds the project. */
  enum Build {
    MAVEN("mvn"),
    GRADLE("gradle");

    final String command;

    Build(String command) {
      this.command = command;
    }
  }

  private record Dependency(String artifact, boolean forTests) {}

  /** The paths of the files, from the project's folder. */
  List<String> files() {
    List<String> buildFiles =
        switch (build) {
          case MAVEN -> List.of("pom.xml");
          case GRADLE -> List.of("build.gradle.kts", "settings.gradle.kts");
        };
    return Stream.of(
            buildFiles.stream(),
            Stream.of("README.md", ".gitignore"),
            classes().stream().map(Starter::sourceOf))
        .flatMap(names -> names)
        .toList();
  }

  String textOf(String file) {
    // Maven leaves a file named .gitignore out of a jar, so it is stored without the dot.
    return template(file.replaceFirst("^\\.", ""))
        .replace("@version@", Resources.version())
        .replace("@command@", build.command)
        .replace(
            "@about@", template("about-" + job.name().toLowerCase(Locale.ROOT) + ".md").strip())
        .replace(
            "@dependencies@",
            dependencies().stream().map(this::declaration).collect(joining("\n")));
  }

  private List<String> classes() {
    return switch (job) {
      case SAMPLER ->
          List.of(
              "Account", "Customer", "Deposit", "TicketServer", "AccountTest", "TicketServerTest");
      case SERVICE -> List.of("Shop", "ShopTest");
      case FLAKY -> List.of("Seats", "SeatsTest");
      case PROTOCOL -> List.of("Account", "Customer", "Deposit", "AccountTest", "OneCustomerTest");
    };
  }

  private List<Dependency> dependencies() {
    // Nodes implement an interface of the core. Code that runs as a host needs nothing of Orrery's.
    Dependency core = new Dependency("orrery-core", false);
    Dependency junit = new Dependency("orrery-junit", true);
    Dependency hosts = new Dependency("orrery-jvm", true);
    return switch (job) {
      case SAMPLER -> List.of(core, junit, hosts);
      case SERVICE -> List.of(junit, new Dependency("orrery-systems", true));
      case FLAKY -> List.of(junit, hosts);
      case PROTOCOL -> List.of(core, junit);
    };
  }

  private String declaration(Dependency dependency) {
    String artifact = dependency.artifact();
    return switch (build) {
      case MAVEN ->
          "    <dependency>\n      <groupId>dev.orrery</groupId>\n"
              + ("      <artifactId>" + artifact + "</artifactId>\n")
              + (dependency.forTests() ? "      <scope>test</scope>\n" : "")
              + "    </dependency>";
      case GRADLE ->
          "    %s(\"dev.orrery:%s\")"
              .formatted(dependency.forTests() ? "testImplementation" : "implementation", artifact);
    };
  }

  private static String sourceOf(String name) {
    return "src/" + (name.endsWith("Test") ? "test" : "main") + "/java/example/" + name + ".java";
  }

  private static String template(String name) {
    return Resources.text("starter/" + name);
  }
}
