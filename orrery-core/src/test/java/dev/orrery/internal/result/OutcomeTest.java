package dev.orrery.internal.result;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class OutcomeTest {
  private final Outcome passed =
      Results.withoutFailure("toy", "2 runs", "")
          .with(new Figures.Hash("aa"), new SearchFigures.Runs(2, 9));

  @Test
  void changingItsJsonLeavesAResultAlone() {
    passed.figures().put("runs", 0);
    passed.toJson().removeAll();
    assertThat(passed.figure("runs")).isEqualTo(2);
    assertThat(passed.toJson())
        .hasToString("{\"verdict\":\"passed\",\"hash\":\"aa\",\"runs\":2,\"events\":9}");
  }

  @Test
  void theLaterFiguresOfAClassPrevailInThePlaceOfTheEarlier() {
    Outcome traced = passed.with(new Figures.Length(3), new Figures.Hash("bb"));
    assertThat(traced.figures())
        .hasToString("{\"hash\":\"bb\",\"runs\":2,\"events\":9,\"steps\":3}");
    assertThat(passed.hash()).isEqualTo("aa");
    assertThat(passed.after(List.of(new SearchFigures.Runs(0, 0))).figures())
        .hasToString("{\"runs\":2,\"events\":9,\"hash\":\"aa\"}");
  }

  @Test
  void anEmptySectionAndANullFigureAreLeftOut() {
    Outcome swept =
        passed
            .showing(
                new Section.Remark(""),
                new Section.Counterexample(),
                new Section.Facts(List.of(new Section.Fact("held", "it works"))))
            .with(new SweepFigures.Points(4, null));
    assertThat(swept.text()).isEqualTo("PASSED  toy     2 runs\n\n  held      it works");
    assertThat(swept.figures().fieldNames())
        .toIterable()
        .containsExactly("hash", "runs", "events", "points");
  }
}
