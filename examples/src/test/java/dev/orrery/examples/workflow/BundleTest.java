package dev.orrery.examples.workflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Verdict;
import dev.orrery.suites.evaluate.Bundles;
import dev.orrery.suites.evaluate.Evaluation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BundleTest {
  @TempDir Path out;

  private static Evaluation small() {
    return Evaluation.named("workflow").with("scenario", "fan-out-recovers").withoutSecondCrash();
  }

  private Path bundle(String name, Evaluation evaluation) {
    evaluation.bundle(out.resolve(name)).run();
    return out.resolve(name);
  }

  private static List<Path> files(Path bundle) throws IOException {
    try (Stream<Path> all = Files.walk(bundle)) {
      return all.filter(Files::isRegularFile).toList();
    }
  }

  /** Changes a file as a forger would, who mends the manifest too. */
  private static void forge(Path bundle, String name, String from, String to) throws Exception {
    Path file = bundle.resolve(name);
    String before = sha256(file);
    Files.writeString(file, Files.readString(file).replaceFirst(from, to));
    assertThat(sha256(file)).isNotEqualTo(before);
    Path manifest = bundle.resolve("MANIFEST.sha256");
    Files.writeString(manifest, Files.readString(manifest).replace(before, sha256(file)));
  }

  private static String sha256(Path file) throws Exception {
    return HexFormat.of()
        .formatHex(MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(file)));
  }

  @Test
  void oneSeedGivesOneBundleWhateverTheWorkers() {
    Evaluation flawed = Evaluation.named("workflow").with("bug", "resend").withoutSecondCrash();
    String hash = flawed.workers(1).bundle(out.resolve("a")).run().hash();
    assertThat(flawed.workers(3).bundle(out.resolve("b")).run().hash()).isEqualTo(hash);
    assertThat(Bundles.check(out.resolve("b")).hash()).isEqualTo(hash);
    assertThat(flawed.seed(2).bundle(out.resolve("b")).run().hash()).isNotEqualTo(hash);
  }

  @Test
  void anyChangeFailsTheCheck() throws IOException {
    Path bundle =
        bundle(
            "b",
            Evaluation.named("workflow").with("scenario", "pipeline-halts").with("bug", "resend"));
    for (Path file : files(bundle)) {
      byte[] bytes = Files.readAllBytes(file);
      int stride = file.endsWith("MANIFEST.sha256") ? 1 : bytes.length / 5;
      for (int i = bytes.length - 1; i >= 0; i -= stride) {
        byte[] changed = bytes.clone();
        changed[i] = (byte) (changed[i] ^ (1 << (i % 8)));
        Files.write(file, changed);
        assertThat(Bundles.check(bundle).verdict())
            .as("%s at %s", file, i)
            .isEqualTo(Verdict.VIOLATED);
      }
      Files.write(file, bytes);
    }
    assertThat(Bundles.check(bundle).verdict()).isEqualTo(Verdict.PASSED);
    Files.writeString(bundle.resolve("extra"), "");
    assertThat(Bundles.check(bundle).reason()).isEqualTo("extra is not in the manifest");
  }

  @ParameterizedTest
  @CsvSource({
    "results.jsonl, violated, passed",
    "evidence/fan-out-recovers.00000001.jsonl, \"status\":0, \"status\":1",
    "evidence/fan-out-recovers.00000001.jsonl, \"intents\":\"-----\", \"intents\":null",
    "corpus.jsonl, \"workers\":3, \"workers\":0",
  })
  void aForgeryDoesNotFollowFromTheEvidence(String file, String from, String to) throws Exception {
    Path bundle = bundle("b", small().with("bug", "resend"));
    forge(bundle, file, from, to);
    assertThat(Bundles.check(bundle).property()).isEqualTo("the verdicts follow from the evidence");
  }

  @Test
  void aBundleOverwritesNothingElse() throws IOException {
    Files.writeString(out.resolve("notes"), "mine");
    assertThatThrownBy(() -> small().bundle(out).run())
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("holds notes");
    assertThat(files(out)).containsExactly(out.resolve("notes"));
  }

  @Test
  void aManifestOfTheUsersOwnIsNoBundle() throws IOException {
    Path own = Files.writeString(out.resolve("MANIFEST.sha256"), "mine");
    assertThatThrownBy(() -> small().bundle(out).run()).hasMessageContaining("holds MANIFEST");
    assertThat(own).hasContent("mine");
  }

  @Test
  void theBundleOfAnotherFailureIsMovedAside() {
    Path bundle = out.resolve("b");
    small().bundle(bundle).run();
    String failed = small().with("bug", "resend").bundle(bundle).run().hash();
    small().with("bug", "resend").bundle(bundle).run();
    assertThat(out.toFile().list()).containsExactly("b");
    String earlier = small().bundle(bundle).run().figures().path("earlierBundle").asText();
    assertThat(Bundles.check(Path.of(earlier)).hash()).isEqualTo(failed);
    assertThat(Bundles.check(bundle).figures().path("recorded").asText()).isEqualTo("passed");
  }

  @Test
  void aBundleThatCannotBeWrittenAfterAllCostsNoFinding() {
    Path bundle = out.resolve("b");
    Result result =
        small()
            .with("bug", "resend")
            .bundle(bundle)
            .onProgress(line -> bundle.resolve("MANIFEST.sha256").toFile().mkdirs())
            .run();
    assertThat(result.property()).isEqualTo("no effect twice");
    assertThat(result.trace()).isNotNull();
    assertThat(result.figures().path("unsaved").asText()).contains(bundle.toString());
  }

  @Test
  void anInterruptedEvaluationSavesItsViolationAndItsTrace() {
    AtomicInteger done = new AtomicInteger();
    Result result =
        Evaluation.named("workflow")
            .with("bug", "resend")
            .workers(1)
            .onProgress(line -> done.incrementAndGet())
            .stopWhen(() -> done.get() >= 2)
            .bundle(out)
            .run();
    assertThat(result.text()).contains("VIOLATED", "interrupted, after 2 of 13");
    assertThat(Bundles.check(out).figures().path("recorded").asText()).isEqualTo("violated");
    assertThat(out.resolve("trace.jsonl")).exists();
  }

  @Test
  void anEngineThatHaltsLessWins() {
    Path eager = bundle("eager", small().seeds(6));
    Path batched = bundle("batched", small().seeds(6).with("checkpoints", "batched"));
    Path flawed = bundle("flawed", small().seeds(6).with("bug", "resend"));
    assertThat(Bundles.compare(eager, batched).verdict()).isEqualTo(Verdict.PASSED);
    assertThat(Bundles.compare(eager, eager).verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(Bundles.compare(flawed, batched).property()).isEqualTo("no effect twice");
  }

  @Test
  void bundlesOfAnotherJudgeOrCorpusAreRefused() throws Exception {
    Path usual = bundle("usual", small());
    Path otherCorpus = bundle("corpus", small().with("scenario", "pipeline-completes"));
    Path otherJudge = bundle("judge", small());
    forge(otherJudge, "bundle.json", "\"code\":\"", "\"code\":\"0");
    assertThatThrownBy(() -> Bundles.compare(otherCorpus, usual))
        .hasMessageContaining("their corpora differ");
    assertThatThrownBy(() -> Bundles.compare(otherJudge, usual))
        .hasMessageContaining("different evaluators");
  }
}
