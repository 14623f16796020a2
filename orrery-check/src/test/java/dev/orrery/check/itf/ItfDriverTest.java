package dev.orrery.check.itf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.BadInputException;
import dev.orrery.NodeId;
import dev.orrery.evidence.Finding;
import dev.orrery.evidence.Finding.Kind;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ItfDriverTest {
  enum Phase {
    NOT_STARTED
  }

  sealed interface Shape {}

  record Dot() implements Shape {}

  record Circle(int radius) implements Shape {}

  record Box(int width, int height) implements Shape {}

  @TempDir Path folder;

  private ItfTrace trace(String json) throws IOException {
    return ItfTrace.read(Files.writeString(folder.resolve("t.itf.json"), json.replace('\'', '"')));
  }

  private Finding compare(String value, Object actual) throws IOException {
    return ItfDriver.starting(initial -> actual)
        .variable("x", self -> self)
        .run(trace("{'vars':['x'],'states':[{'x':" + value + "}]}"));
  }

  private void assertTells(String value, Object same, Object different) throws IOException {
    assertThat(compare(value, same)).as(value).isEqualTo(Finding.passed());
    assertThat(compare(value, different).kind()).as(value).isEqualTo(Kind.VIOLATED);
  }

  @Test
  void everyKindOfValueIsComparedBothWays() throws IOException {
    assertTells("{'#bigint':'-7'}", -7L, "-7");
    assertTells("7", BigInteger.valueOf(7), 8);
    assertTells("true", true, false);
    assertTells("'a'", new NodeId("a"), "b");
    assertTells("[1,2]", List.of(1, 2), List.of(2, 1));
    assertTells("{'#tup':[1,2]}", new Box(1, 2), List.of(1, 2, 3));
    assertTells("{'#set':[1,2]}", Set.of(2, 1), Set.of(1, 2, 3));
    assertTells(
        "{'#set':[[1],[2]]}", List.of(List.of(2), List.of(1)), List.of(List.of(1), List.of(1)));
    assertTells(
        "{'#map':[[{'#tup':[1,2]},'a']]}", Map.of(new Box(1, 2), "a"), Map.of(new Box(1, 2), "b"));
    assertTells("{'width':1,'height':2}", new Box(1, 2), Map.of("width", 1));
    assertTells("{'tag':'NotStarted','value':{}}", Phase.NOT_STARTED, new Dot());
    assertTells("{'tag':'Dot','value':{'#tup':[]}}", new Dot(), new Circle(1));
    assertTells("{'tag':'Circle','value':3}", new Circle(3), new Circle(4));
    assertTells("{'tag':'Box','value':{'width':1,'height':2}}", new Box(1, 2), new Box(2, 1));
    assertTells("{'tag':'Some','value':1}", Optional.of(1), Optional.empty());
  }

  @Test
  void variantsAreReadAsMembersOfASealedInterface() throws IOException {
    String states =
        "{'x':{'tag':'Dot','value':{}}},{'x':{'tag':'Circle','value':{'#bigint':'3'}}},"
            + "{'x':{'tag':'Box','value':{'width':1,'height':2}}},{'x':{'tag':'Box','value':{'#tup':[{'#bigint':'3'},4]}}}";
    Finding finding =
        ItfDriver.starting(initial -> new AtomicReference<>(initial.after("x", Shape.class)))
            .actionNamedBy(step -> "set")
            .action("set", (held, step) -> held.set(step.after("x", Shape.class)))
            .variable("x", AtomicReference::get)
            .run(trace("{'vars':['x'],'states':[" + states + "]}"));
    assertThat(finding).isEqualTo(Finding.passed());
  }

  @Test
  void nothingGoesUncheckedInSilence() throws IOException {
    ItfDriver<Integer> driver = ItfDriver.starting(initial -> 1);
    ItfTrace trace = trace("{'vars':['x'],'states':[{'x':1},{'x':1,'mbt::actionTaken':'tick'}]}");
    assertThatThrownBy(() -> driver.run(trace))
        .hasMessageContaining("neither compares nor ignores");
    assertThat(driver.ignore("x").run(trace).kind()).isEqualTo(Kind.VACUOUS);
    assertThatThrownBy(() -> driver.variable("x", x -> x).run(trace))
        .hasMessageContaining("unknown action 'tick'");
    assertThat(
            driver
                .variable("x", x -> x)
                .action("tick", (x, step) -> List.of().get(x).notify())
                .run(trace)
                .reason())
        .contains("at step 1, tick, the implementation threw");
    assertThat(driver.variable("x", x -> x).run(trace("{'vars':['x'],'states':[]}")).kind())
        .isEqualTo(Kind.VACUOUS);
    assertThatThrownBy(() -> compare("{'#unserializable':'Int'}", 1))
        .hasMessageContaining("must be ignored");
  }

  @Test
  void badFilesNameTheirLine() {
    Map.of(
            "{'x':1",
            "cut off",
            "{'y':1}]}",
            "lacks the variable 'x'",
            "{'x':{'#bigint':'one'}}]}",
            "#bigint",
            "{'x':1,'#meta':{'index':4}}]}",
            "out of order",
            "{'x':" + "[".repeat(500),
            "limit of 100")
        .forEach(
            (rest, cause) ->
                assertThatThrownBy(() -> trace("{'vars':['x'],'states':[\n" + rest))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining("t.itf.json:2: ")
                    .hasMessageContaining(cause));
  }
}
