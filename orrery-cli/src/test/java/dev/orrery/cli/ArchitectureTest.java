package dev.orrery.cli;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.orrery.Host;
import dev.orrery.Result;
import dev.orrery.internal.spi.HostState;
import java.io.FileDescriptor;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  /** What each module may use, besides the core. */
  private static final Map<String, Set<String>> ALLOWED =
      Map.ofEntries(
          entry("core", Set.of()),
          entry("check", Set.of()),
          entry("protocols", Set.of()),
          entry("live", Set.of()),
          entry("os", Set.of()),
          entry("jvm", Set.of("os")),
          entry("linux", Set.of("os")),
          entry("systems", Set.of("check")),
          entry("spark", Set.of()),
          entry("suites", Set.of()),
          entry("report", Set.of("check")),
          entry("junit", Set.of("check", "report")),
          entry("cli", Set.of("check", "protocols", "live", "suites", "jvm", "report", "systems")));

  private static final String INTERNAL = "dev.orrery.internal.";

  /** The parts of the core's inside that other modules may use. */
  private static final Set<String> SHARED =
      Set.of("api", "spi", "runs", "exec", "result", "disk", "util");

  private static JavaClasses classes;

  /** Takes the classes of every module that has been built in the same way as this one. */
  @BeforeAll
  static void importModules() throws URISyntaxException {
    Path own = Path.of(Main.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Path inModule = Path.of("").toAbsolutePath().relativize(own);
    Stream<String> modules =
        Stream.concat(
            ALLOWED.keySet().stream().map(name -> "orrery-" + name),
            Stream.of("examples", "case-studies"));
    classes =
        new ClassFileImporter()
            .importPaths(
                modules
                    .map(name -> Path.of("..", name).resolve(inModule))
                    .filter(Files::exists)
                    .toList());
  }

  private static String moduleOf(JavaClass type) {
    String part = (type.getPackageName() + "..").split("\\.", -1)[2];
    return ALLOWED.containsKey(part) || List.of("examples", "cases").contains(part) ? part : "core";
  }

  @Test
  void modulesDependOneWay() {
    assertThat(classes.stream().map(ArchitectureTest::moduleOf))
        .contains("core", "check", "os", "jvm", "cli", "examples");
    assertThat(
            classes.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(use -> use.getTargetClass().getPackageName().startsWith("dev.orrery"))
                .filter(
                    use -> {
                      String from = moduleOf(use.getOriginClass());
                      String to = moduleOf(use.getTargetClass());
                      return ALLOWED.containsKey(from)
                          && !to.equals("core")
                          && !to.equals(from)
                          && !ALLOWED.get(from).contains(to);
                    }))
        .isEmpty();
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("dev.(**)").should().beFreeOfCycles().check(classes);
  }

  @Test
  void otherModulesUseOnlyTheInternalPackagesMeantForThem() {
    List<Dependency> uses =
        classes.stream()
            .filter(type -> !moduleOf(type).equals("core"))
            .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
            .filter(use -> use.getTargetClass().getPackageName().startsWith(INTERNAL))
            .toList();
    assertThat(uses).isNotEmpty();
    assertThat(uses.stream().filter(use -> !isMeantForOthers(use)).map(Dependency::getDescription))
        .isEmpty();
  }

  /** Spark is one more kind of worker for a campaign, so a facade for it would only forward. */
  private static boolean isMeantForOthers(Dependency use) {
    String part =
        use.getTargetClass().getPackageName().substring(INTERNAL.length()).split("\\.", -1)[0];
    return SHARED.contains(part)
        || (part.equals("campaign") && moduleOf(use.getOriginClass()).equals("spark"));
  }

  @Test
  void theOperatingSystemKnowsNoJvm() {
    noClasses()
        .that()
        .resideInAPackage("dev.orrery.os..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "dev.orrery.jvm..",
            "org.objectweb.asm..",
            "jdk..",
            "sun..",
            "java.net..",
            "java.nio.channels..")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(FileDescriptor.class)
        .check(classes);
  }

  @Test
  void nothingLooksUpAResultsFigureByItsName() {
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.orrery.examples..", "dev.orrery.cases..")
        .should()
        .callMethodWhere(target(name("figure")).and(target(owner(assignableTo(Result.class)))))
        .check(classes);
  }

  @Test
  void examplesAndPartsUseThePublicApiAlone() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.orrery.examples..", "dev.orrery.cases..", "dev.orrery.systems..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.orrery..internal..")
        .check(classes);
  }

  @Test
  void theCoreAsksWhatAParticipantCanDoAndNeverWhatItIs() {
    noMethods()
        .that()
        .areDeclaredInClassesThat()
        .resideInAPackage(INTERNAL + ".")
        .should()
        .haveNameMatching("(is|has|are)(A|Any)?Hosts?")
        .check(classes);
    noClasses()
        .that()
        .resideInAnyPackage(INTERNAL + "search..", INTERNAL + "fault..", INTERNAL + "campaign..")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Host.class, HostState.class)
        .check(classes);
  }

  @Test
  void theEngineHasNoPublicMutableField() {
    fields()
        .that()
        .arePublic()
        .and()
        .areDeclaredInClassesThat()
        .resideInAnyPackage(INTERNAL + "engine", INTERNAL + "fault", INTERNAL + "spi")
        .should()
        .beFinal()
        .check(classes);
  }

  @Test
  void theManualNamesEveryPublicType() throws IOException {
    StringBuilder manual = new StringBuilder();
    for (Path page : ManualTest.pages()) {
      if (!page.endsWith("CHANGELOG.md")) {
        manual.append(Files.readString(page));
      }
    }
    Set<String> words = Set.copyOf(List.of(manual.toString().split("\\W+", -1)));
    assertThat(
            classes.stream()
                .filter(
                    type ->
                        type.isTopLevelClass() && type.getModifiers().contains(JavaModifier.PUBLIC))
                .filter(
                    type ->
                        !type.getPackageName().contains(".internal")
                            && !Set.of("cli", "examples", "cases").contains(moduleOf(type)))
                .map(JavaClass::getSimpleName)
                .filter(name -> !words.contains(name)))
        .isEmpty();
  }
}
