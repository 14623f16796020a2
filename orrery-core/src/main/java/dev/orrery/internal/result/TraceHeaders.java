package dev.orrery.internal.result;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.trace.Trace;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Copies of a trace's header with one part changed. */
public final class TraceHeaders {
  private TraceHeaders() {}

  public static Trace.Header withPlan(Trace.Header h, @Nullable JsonNode plan) {
    return with(h, h.timed(), h.allowedDelay(), plan, h.about());
  }

  public static Trace.Header withAbout(Trace.Header h, SortedMap<String, String> about) {
    return with(h, h.timed(), h.allowedDelay(), h.plan(), about);
  }

  public static Trace.Header withTiming(Trace.Header h, boolean timed, long allowedDelay) {
    return with(h, timed, allowedDelay, h.plan(), h.about());
  }

  private static Trace.Header with(
      Trace.Header h,
      boolean timed,
      long allowedDelay,
      @Nullable JsonNode plan,
      SortedMap<String, String> about) {
    return new Trace.Header(
        h.system(),
        h.parameters(),
        h.driver(),
        h.nodes(),
        h.scripted(),
        timed,
        allowedDelay,
        plan,
        about);
  }
}
