package dev.orrery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.run.Catalog;
import dev.orrery.run.Replay;
import dev.orrery.run.Shards;
import dev.orrery.run.Simulation;
import dev.orrery.tracefile.TraceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CampaignTest {
  private static final Subject TWO_BUGS = named("twoBugs");
  private static final Subject LEASE = Subject.of("dev.orrery.Systems#lease", Systems::lease);

  /** The first run in which a thirteen is rolled. */
  private final long unlucky =
      search(named("throwing"), 1000).withoutShrinking().run().figure("run");

  private final long runs = unlucky + 3;

  @TempDir Path folder;

  record Roll(int value) {}

  /** Rolls a die of 60 sides for its peer at each start. */
  static final class Gambler implements Node<Roll> {
    final Consumer<Integer> reaction;
    int last = -1;

    Gambler(Consumer<Integer> reaction) {
      this.reaction = reaction;
    }

    @Override
    public void onStart(Context<Roll> context) {
      context.broadcast(new Roll(context.random().nextInt(60)));
    }

    @Override
    public void onMessage(Context<Roll> context, NodeId from, Roll roll) {
      last = roll.value();
      reaction.accept(last);
    }
  }

  private static NodeGroup<Gambler> gamblers(World world, Runnable onThirteen) {
    Consumer<Integer> reaction =
        value -> {
          if (value == 13) {
            onThirteen.run();
          }
        };
    var gamblers = world.nodes("gambler", 2, () -> new Gambler(reaction));
    return gamblers;
  }

  static void twoBugs(World world) {
    var gamblers =
        gamblers(
            world,
            () -> {
              throw new IllegalStateException("thirteen");
            });
    world.allow(Fault.restart());
    world.always("no seven", () -> gamblers.count(gambler -> gambler.last == 7) == 0);
  }

  static void crashing(World world) {
    gamblers(world, () -> Runtime.getRuntime().halt(13));
  }

  static void hanging(World world) {
    gamblers(world, () -> new CompletableFuture<>().join());
  }

  /** Dies once, as if killed from outside: the file is the memory of having done so. */
  static void dyingOnce(World world) {
    Path mark = Path.of(world.parameter("mark", "", "a file"));
    gamblers(
        world,
        () -> {
          if (mark.toFile().mkdir()) {
            Runtime.getRuntime().halt(137);
          }
        });
  }

  private static Subject named(String method) {
    String name = CampaignTest.class.getName() + "#" + method;
    return Subject.of(name, Catalog.find(name));
  }

  private static Simulation search(Subject subject, long runs) {
    return Simulation.of(subject).seed(3).runs(runs).workers(2);
  }

  private static List<Result> all(Simulation simulation) {
    List<Result> results = new ArrayList<>();
    results.add(simulation.onFailure(results::add).run());
    return results;
  }

  private static List<JsonNode> facts(List<Result> results) {
    return results.stream()
        .<JsonNode>map(r -> r.toJson().put("text", r.text()).without("seconds"))
        .toList();
  }

  private static void assertSame(List<Result> actual, List<Result> expected) {
    assertThat(facts(actual).toString()).isEqualTo(facts(expected).toString());
  }

  private List<Result> merged(Supplier<Simulation> simulation, String name) {
    List<Path> folders = new ArrayList<>();
    for (int shard = 4; shard >= 1; shard--) {
      folders.add(folder.resolve(name + shard));
      simulation.get().shard(shard, 4).keepIn(folder.resolve(name + shard)).run();
    }
    return Shards.merge(folders, remark -> {});
  }

  private static Path fileIn(Path place) throws IOException {
    try (Stream<Path> files = Files.list(place)) {
      return files.findFirst().orElseThrow();
    }
  }

  @Test
  void keepingGoingGroupsFailuresByCauseAndKeepsTheSmallestOfEach() {
    List<Result> results = all(search(TWO_BUGS, 700).keepGoing());
    Result sum = results.get(2);
    assertThat(results.subList(0, 2))
        .extracting(Result::property)
        .containsExactlyInAnyOrder("no seven", "no exception in a handler");
    assertThat(sum.verdict()).isEqualTo(Verdict.VIOLATED);
    assertThat(sum.figure("runs")).isEqualTo(700);
    assertThat(sum.text()).doesNotContain("held      no seven");
    assertThat(sum.figure("failures"))
        .isGreaterThan(20)
        .isEqualTo(results.get(0).figure("failures") + results.get(1).figure("failures"));
    for (Result failure : results.subList(0, 2)) {
      assertThat(failure.figure("steps")).isEqualTo(1);
      assertThat(Replay.strict(TWO_BUGS, failure.trace()).hash()).isEqualTo(failure.hash());
    }
    assertSame(all(search(TWO_BUGS, 700).keepGoing().inWorkerJvms().workers(1)), results);
  }

  @Test
  void fourMergedShardsGiveTheResultOfOneRun() {
    Map<String, Supplier<Simulation>> campaigns =
        Map.of(
            "passing", () -> search(LEASE.with("clock", "monotonic"), 700),
            "stopping", () -> search(LEASE, 3000),
            "going", () -> search(TWO_BUGS, 700).keepGoing().withoutShrinking());
    campaigns.forEach((name, campaign) -> assertSame(merged(campaign, name), all(campaign.get())));
  }

  @Test
  void onlyTheWholeCampaignAnswersForWhatWasNeverReached() {
    String name = CampaignTest.class.getName() + "#unreachable";
    Supplier<Simulation> campaign = () -> search(Subject.of(name, Catalog.find(name)), 600);
    assertThat(campaign.get().shard(1, 4).run().verdict()).isEqualTo(Verdict.PASSED);
    assertThat(merged(campaign, "shard").get(0).verdict()).isEqualTo(Verdict.INCONCLUSIVE);
  }

  static void unreachable(World world) {
    world.nodes("gambler", 2, () -> new Gambler(value -> {}));
    world.sometimes("pigs fly", () -> false);
    world.reachWithin(10);
  }

  @Test
  void mergeRefusesWhatIsNotOneWholeCampaign() throws IOException {
    Subject subject = named("unreachable");
    Path one = folder.resolve("one");
    Path two = folder.resolve("two");
    Path other = folder.resolve("other");
    search(subject, 1024).shard(1, 2).keepIn(one).run();
    search(subject, 1024).shard(2, 2).keepIn(two).run();
    search(subject, 1024).seed(4).shard(2, 2).keepIn(other).run();
    assertRefused("shard 2/2 is missing", one);
    assertRefused("given twice", one, two, two);
    assertRefused("they differ in the seed, 00000003 and 00000004", one, other);
    assertRefused("there is no .campaign file", one, folder);

    Path file = fileIn(two);
    List<String> lines = Files.readAllLines(file);
    Files.writeString(file, "\uFEFF" + String.join("\r\n\r\n", lines));
    assertThat(Shards.merge(List.of(one, two), remark -> {}).get(0).figure("runs")).isEqualTo(1024);
    Files.write(file, lines.subList(0, 3));
    assertRefused("has not finished", one, two);
    Files.write(file, List.of(lines.get(0), lines.get(1), lines.get(5)));
    assertRefused(":3: the file should have 4 blocks, and has 1", one, two);
    Files.write(file, List.of(lines.get(0), "{\"seconds\":1,\"harvest\":null}", lines.get(5)));
    assertRefused(":2: the line is damaged", one, two);
  }

  private static void assertRefused(String why, Path... folders) {
    assertThatThrownBy(() -> Shards.merge(List.of(folders), remark -> {}))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(why);
  }

  @Test
  void aFileCutAtAnyByteResumesToTheSameResultWithEachBlockOnce() throws IOException {
    Supplier<Simulation> campaign =
        () -> search(TWO_BUGS, 600).keepGoing().withoutShrinking().keepIn(folder);
    List<Result> whole = all(campaign.get());
    Path file = fileIn(folder);
    byte[] bytes = Files.readAllBytes(file);
    Random random = new Random(1);
    for (int kill = 0; kill < 3; kill++) {
      Files.write(file, Arrays.copyOf(bytes, random.nextInt(bytes.length)));
      assertSame(all(campaign.get()), whole);
      assertThat(Files.readAllLines(file)).hasSize(1 + 5 + 1);
    }
  }

  @Test
  void anInterruptedCampaignResumesItsSeedAndRunsNoFinishedBlockAgain() {
    AtomicInteger definitions = new AtomicInteger();
    Subject counted =
        Subject.of(
            "counted",
            world -> {
              definitions.incrementAndGet();
              world.nodes("gambler", 2, () -> new Gambler(value -> {}));
            });
    Supplier<Simulation> campaign =
        () -> Simulation.of(counted).runs(400).workers(1).keepIn(folder);
    Simulation first = campaign.get().stopWhen(() -> definitions.get() > 300);
    assertThat(first.run().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    definitions.set(0);
    Result resumed = campaign.get().run();
    assertThat(definitions.get()).isBetween(100, 100 + 128 + 20);
    assertThat(resumed.hash()).isEqualTo(search(counted, 400).seed(first.seed()).run().hash());
  }

  @Test
  void runsOfOtherCodeAreNotResumed() throws IOException {
    search(named("unreachable"), 300).keepIn(folder).run();
    Path file = fileIn(folder);
    List<String> lines = Files.readAllLines(file);
    Files.write(file, List.of(lines.get(0).replace("\"code\":\"", "\"code\":\"0"), lines.get(1)));
    List<String> remarks = new ArrayList<>();
    search(named("unreachable"), 300).keepIn(folder).onRemark(remarks::add).run();
    assertThat(remarks).singleElement().asString().contains("starting afresh");
  }

  @Test
  void aRunThatKillsItsWorkerIsNamedAndTheRestGoOn() {
    List<Result> results =
        all(search(named("crashing"), runs).keepGoing().inWorkerJvms().workers(1));
    assertThat(results.get(0).verdict()).isEqualTo(Verdict.ERROR);
    assertThat(results.get(0).reason())
        .contains("exited with status 13 in run " + unlucky + " of seed 00000003");
    assertThat(results.get(results.size() - 1).figure("runs")).isEqualTo(runs);
  }

  static void throwing(World world) {
    gamblers(
        world,
        () -> {
          throw new IllegalStateException();
        });
  }

  @Test
  void aWorkerKilledFromOutsideChangesNothing() {
    Subject subject = named("dyingOnce").with("mark", folder.resolve("mark").toString());
    List<String> remarks = new CopyOnWriteArrayList<>();
    List<Result> results =
        all(search(subject, runs).keepGoing().inWorkerJvms().workers(1).onRemark(remarks::add));
    assertThat(remarks).anyMatch(remark -> remark.contains("exited with status 137"));
    assertSame(results, all(search(subject, runs).keepGoing()));
  }

  @Test
  void aRunThatHangsIsAFailureWithATraceAndTheRestGoOn() {
    System.setProperty("orrery.hangSeconds", "0.5");
    try {
      List<Result> results = all(search(named("hanging"), runs).keepGoing());
      assertThat(results.get(0).property()).isEqualTo("every handler returns");
      assertThat(results.get(0).trace()).isNotNull();
      assertThat(results.get(results.size() - 1).figure("runs")).isEqualTo(runs);
    } finally {
      System.clearProperty("orrery.hangSeconds");
    }
  }

  @Test
  void regressionsAreReplayedFirst() throws IOException {
    TraceFile.write(search(LEASE, 3000).run().trace(), folder.resolve("step.jsonl"));
    Result first = search(LEASE, 1).regressions(List.of(folder)).run();
    assertThat(first.property()).isEqualTo("one holder");
    assertThat(first.figures().get("file").asText()).endsWith("step.jsonl");
    assertThat(all(search(LEASE, 2).regressions(List.of(folder)).keepGoing()))
        .extracting(Result::verdict)
        .containsExactly(Verdict.VIOLATED, Verdict.VIOLATED);
    Subject fixed = LEASE.with("clock", "monotonic");
    assertThat(search(fixed, 2).regressions(List.of(folder)).run().verdict())
        .isEqualTo(Verdict.PASSED);
  }
}
