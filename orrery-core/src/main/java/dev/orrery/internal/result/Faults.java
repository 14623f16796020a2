package dev.orrery.internal.result;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Decoder.Significance;
import dev.orrery.trace.Entry;
import dev.orrery.trace.MessageId;
import dev.orrery.trace.Step;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * The faults of a run, and what each hit. The headline, the text and the report all count these.
 */
public final class Faults {
  /** The fact in a trace's header that says what the run does without any one of its faults. */
  public static final String WITHOUT_ONE = "withoutOneFault";

  /**
   * The fact that lists the nodes with which the run fails the same if their disks lose nothing.
   */
  public static final String HARMLESS_DISKS = "failsWithIntactDisks";

  public static final String PASSES = "passes";
  public static final String FAILS_OTHERWISE = "fails otherwise";

  /** Each takes a pass over the steps, so no more than these are looked into. */
  static final int MOST_DESCRIBED = 40;

  /** The status that SIGKILL gives. */
  private static final Note KILLED = new Note.Exit("137");

  private static final int MOST_MESSAGES = 3;
  private static final int MOST_KINDS = 2;
  private static final int LONGEST_MESSAGE = 64;
  private static final int LONGEST_LOSS = 150;
  private static final int LONGEST_NOTE = 240;

  /**
   * One fault.
   *
   * @param step the number of the step in which it strikes
   * @param effects where it caught its node, and what it lost or held up
   */
  public record Item(long step, String text, List<String> effects) {}

  private final CausalGraph graph;
  private final List<Entry> entries;
  private final List<String> harmlessDisks;
  private final List<Item> struck = new ArrayList<>();

  /** The steps of the messages that a fault has lost or held up. */
  private final BitSet explained = new BitSet();

  Faults(CausalGraph graph, Trace.Header header) {
    this.harmlessDisks = List.of(header.about().getOrDefault(HARMLESS_DISKS, "").split(" ", -1));
    this.graph = graph;
    this.entries = graph.entries;
    strikes(entries).limit(MOST_DESCRIBED).forEach(at -> struck.add(describe(at)));
  }

  /** How many faults strike in a trace. What befalls single messages by chance is not counted. */
  public static long count(List<Entry> entries) {
    return strikes(entries).count();
  }

  /** The steps in which they strike. A partition may take several steps, and is one fault. */
  private static IntStream strikes(List<Entry> entries) {
    return IntStream.range(0, entries.size())
        .filter(at -> isStrike(entries.get(at)) && !continuesPartition(entries, at));
  }

  /** A crash that is armed counts where it strikes. */
  static boolean isStrike(Entry entry) {
    Step step = entry.step();
    return Note.of(entry).stream().anyMatch(Note.Crash.class::isInstance)
        || (step instanceof Step.Boot boot && !boot.clockSteps().isEmpty())
        || (Steps.isFault(step) && !(step instanceof Step.Duplicate) && !isArmedCrash(step));
  }

  static boolean isArmedCrash(Step step) {
    return step instanceof Step.Crash crash && crash.point() != Step.Crash.NOW;
  }

  static boolean continuesPartition(List<Entry> entries, int at) {
    return at > 0
        && at < entries.size()
        && entries.get(at).step() instanceof Step.Cut cut
        && entries.get(at - 1).step() instanceof Step.Cut before
        && cut.clog() == before.clog()
        && entries.get(at).nanos() == entries.get(at - 1).nanos();
  }

  List<Item> struck() {
    return struck;
  }

  /**
   * What befalls messages and points of {@code buggify} by chance, counted where there are many.
   */
  List<Item> byChance(boolean withDelays) {
    List<Item> items = new ArrayList<>();
    addFates(items, "lost", at -> entries.get(at).step() instanceof Step.Drop);
    addFates(items, "duplicated", at -> entries.get(at).step() instanceof Step.Duplicate);
    addFates(items, "delayed", at -> withDelays && has(at, Note.Delay.class));
    IntStream.range(0, entries.size())
        .filter(at -> has(at, Note.Misbehaviour.class))
        .limit(MOST_MESSAGES)
        .forEach(at -> items.add(item(at, who(at) + " " + notes(at, Note.Misbehaviour.class))));
    items.sort(Comparator.comparingLong(Item::step));
    return items;
  }

  private void addFates(List<Item> items, String fate, IntPredicate test) {
    int[] steps =
        IntStream.range(0, entries.size())
            .filter(at -> entries.get(at).step() instanceof Step.OnMessage)
            .filter(at -> !explained.get(at) && test.test(at))
            .toArray();
    if (steps.length > MOST_MESSAGES) {
      items.add(
          item(steps[0], Text.count(steps.length) + " messages are " + fate + ", from here on"));
      return;
    }
    for (int at : steps) {
      MessageId id = ((Step.OnMessage) entries.get(at).step()).message();
      String how = fate.equals("delayed") ? notes(at, Note.Delay.class) : fate;
      items.add(item(at, message(at) + " " + id.from() + " -> " + id.to() + " is " + how));
    }
  }

  private Item item(int at, String text) {
    return new Item(entries.get(at).number(), text, List.of());
  }

  private Item describe(int at) {
    List<Step> parts = new ArrayList<>(List.of(entries.get(at).step()));
    while (continuesPartition(entries, at + parts.size())) {
      parts.add(entries.get(at + parts.size()).step());
    }
    if (has(at, Note.Crash.class)) {
      parts = List.of(new Step.Crash(who(at), false, Step.Crash.NOW));
    }
    FaultSpan span = new FaultSpan(parts, entries, at);
    List<String> effects = new ArrayList<>();
    effects.add(caught(at));
    effects.add(Text.clip(notes(at, Note.Stack.class), LONGEST_NOTE));
    effects.add(discarded(at));
    effects.add(killed(at));
    effects.add(messages("lost", at, step -> span.loses(step)));
    effects.add(messages("held up", at, step -> span.holds(step, graph.sending(step).step())));
    effects.removeIf(String::isEmpty);
    long nanos = span.nanos();
    return new Item(
        entries.get(at).number(),
        phrase(at, parts) + (nanos > 0 ? ", for " + Text.duration(nanos) : ""),
        effects);
  }

  /** A host that is told to stop has only so long to do it. */
  private String killed(int at) {
    if (!(entries.get(at).step() instanceof Step.Stop stop)) {
      return "";
    }
    return IntStream.range(at, entries.size())
        .filter(later -> entries.get(later).down().contains(stop.node()))
        .limit(1)
        .filter(this::isKill)
        .mapToObj(
            kill -> "it does not stop in time, and is killed at step " + entries.get(kill).number())
        .findFirst()
        .orElse("");
  }

  /** Whether a step ends a host that was told to stop and has had its time. */
  boolean isKill(int at) {
    if (!Note.of(entries.get(at)).contains(KILLED)) {
      return false;
    }
    for (int earlier = at - 1; earlier >= 0; earlier--) {
      Step step = entries.get(earlier).step();
      if ((step instanceof Step.Stop || step instanceof Step.Start)
          && entries.get(at).down().containsAll(Steps.nodesOf(step))) {
        return step instanceof Step.Stop;
      }
    }
    return false;
  }

  /** Of the changes that a disk discards, those to the content of files come first. */
  private String discarded(int at) {
    String note = notes(at, Note.Discarded.class);
    return !note.isEmpty() && harmlessDisks.contains(who(at))
        ? "the disk is not to blame: the run fails the same if it keeps all that was written to it"
        : Excerpt.of(
            note,
            LONGEST_LOSS,
            change ->
                change.startsWith(Note.Discarded.START) || change.startsWith("bytes ") ? 1 : 0);
  }

  /** The nodes whose disks discard something in a run. */
  public static List<String> withDiskLoss(Trace trace) {
    return trace.entries().stream()
        .filter(entry -> Note.of(entry).stream().anyMatch(Note.Discarded.class::isInstance))
        .flatMap(
            entry ->
                entry.down().isEmpty()
                    ? Steps.nodesOf(entry.step()).stream()
                    : entry.down().stream())
        .distinct()
        .toList();
  }

  private String phrase(int at, List<Step> parts) {
    Step step = entries.get(at).step();
    if (has(at, Note.Crash.class)) {
      return who(at) + " " + notes(at, Note.Crash.class);
    } else if (step instanceof Step.Settle settle) {
      return "the network loses " + String.join(", ", settle.lost()) + " for good";
    } else if (step instanceof Step.Boot boot) {
      return boot.clockSteps().stream()
          .map(armed -> StepText.phrase(armed, ""))
          .collect(joining("; "));
    }
    return StepText.phrase(step, "")
        + parts.stream()
            .skip(1)
            .map(cut -> " and " + StepText.links((Step.Cut) cut))
            .collect(joining());
  }

  /** What a node was doing if a fault stopped it at the very moment of its last step. */
  private String caught(int at) {
    Entry entry = entries.get(at);
    boolean stops = entry.step() instanceof Step.Crash || entry.step() instanceof Step.Pause;
    int last = graph.before(at).max().orElse(CausalGraph.NONE);
    if (!stops || last < 0 || entry.nanos() > entries.get(last).nanos()) {
      return "";
    }
    Entry before = entries.get(last);
    List<String> parts = new ArrayList<>();
    if (before.step() instanceof Step.Deliver deliver) {
      parts.add("just after it got " + message(last) + " from " + deliver.message().from());
    }
    before.threads().stream()
        .filter(thread -> thread.place().contains("("))
        .max(Comparator.comparing(thread -> thread.state().equals("is runnable")))
        .ifPresent(one -> parts.add('"' + one.name() + "\" " + one.state() + " at " + one.place()));
    return String.join("; ", parts);
  }

  /** The messages that meet some fate, with the first of them that say something. */
  private String messages(String fate, int from, IntPredicate meets) {
    int[] steps = IntStream.range(from, entries.size()).filter(meets).toArray();
    IntStream.of(steps).forEach(explained::set);
    Map<String, Long> kinds =
        IntStream.of(steps)
            .filter(at -> !TraceRows.isPlumbing(graph, at))
            .boxed()
            .sorted(Comparator.comparing(this::isRoutine))
            .map(this::message)
            .collect(groupingBy(text -> text, LinkedHashMap::new, counting()));
    String first = kinds.keySet().stream().limit(MOST_KINDS).collect(joining("; "));
    return steps.length == 0
        ? ""
        : fate
            + ": "
            + Text.count(steps.length, "message")
            + (first.isEmpty() ? "" : kinds.size() > MOST_KINDS ? ", such as " : ": ")
            + first;
  }

  private boolean isRoutine(int at) {
    Entry.Packet packet = graph.sending(at).packet();
    return packet != null
        && (packet.length() == 0 || packet.significance() == Significance.ROUTINE);
  }

  private String message(int at) {
    Entry entry = entries.get(at);
    return graph.sending(at).packet() == null
        ? ((Step.OnMessage) entry.step()).message().type()
        : Text.clip(Excerpt.withShortIds(entry.text()), LONGEST_MESSAGE);
  }

  private String who(int at) {
    List<String> nodes =
        entries.get(at).down().isEmpty() ? graph.nodesOf(at) : entries.get(at).down();
    return nodes.size() == 1 ? nodes.get(0) : "a node";
  }

  private boolean has(int at, Class<? extends Note> type) {
    return Note.of(entries.get(at)).stream().anyMatch(type::isInstance);
  }

  private String notes(int at, Class<? extends Note> type) {
    return Note.of(entries.get(at)).stream()
        .filter(type::isInstance)
        .map(Note::text)
        .distinct()
        .collect(joining("; "));
  }
}
