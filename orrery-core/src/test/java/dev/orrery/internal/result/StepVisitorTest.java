package dev.orrery.internal.result;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.trace.Step;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StepVisitorTest {
  private static Stream<Class<?>> records(Class<?> type) {
    return type.isSealed()
        ? Stream.of(type.getPermittedSubclasses()).flatMap(StepVisitorTest::records)
        : Stream.of(type);
  }

  @Test
  void hasACaseForEveryKindOfStep() {
    Stream<Class<?>> cases =
        Stream.of(StepVisitor.class.getMethods())
            .filter(method -> method.getName().equals("visit"))
            .map(method -> method.getParameterTypes()[0]);
    assertThat(cases).containsExactlyInAnyOrderElementsOf(records(Step.class).toList());
  }
}
