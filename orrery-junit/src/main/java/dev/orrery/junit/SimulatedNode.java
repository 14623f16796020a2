package dev.orrery.junit;

import dev.orrery.junit.internal.TestNames;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestTag;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.support.descriptor.AbstractTestDescriptor;
import org.junit.platform.engine.support.descriptor.MethodSource;

/** A class, a method or an invocation in {@link OrreryEngine}'s tree. */
final class SimulatedNode extends AbstractTestDescriptor {
  private final Type type;
  private final Set<TestTag> tags;
  private final String reportingName;

  /** The ids of those of its invocations that were selected; empty for all. */
  private final List<String> wanted;

  /** A copy of one of Jupiter's nodes, without its children. */
  SimulatedNode(TestDescriptor original, List<String> selectedIds) {
    super(original.getUniqueId(), original.getDisplayName(), original.getSource().orElse(null));
    String id = original.getUniqueId().toString();
    boolean runsOnce = count(id, "class-template:") == count(id, "class-template-invocation:");
    this.type = original.isTest() && runsOnce ? Type.TEST : Type.CONTAINER;
    this.tags = original.getTags();
    this.reportingName = original.getLegacyReportingName();
    this.wanted =
        selectedIds.stream().anyMatch(id::startsWith)
            ? List.of()
            : selectedIds.stream().filter(selected -> selected.startsWith(id)).toList();
  }

  private SimulatedNode(SimulatedNode maker, UniqueId id, String displayName) {
    super(id, displayName, maker.getSource().orElse(null));
    this.type = Type.TEST;
    this.tags = maker.tags;
    this.reportingName = maker.reportingName + TestNames.indexes(id.toString());
    this.wanted = List.of();
  }

  private static int count(String text, String word) {
    return text.split(word, -1).length;
  }

  /** Adds an invocation, whose id may be beneath any engine. */
  SimulatedNode addInvocation(String id, String displayName) {
    SimulatedNode child = new SimulatedNode(this, UniqueId.parse(own(id)), displayName);
    addChild(child);
    return child;
  }

  boolean wants(String invocation) {
    return wanted.isEmpty() || wanted.stream().anyMatch(own(invocation)::startsWith);
  }

  /** The ids that select in another JVM what was selected here. */
  List<String> selectors() {
    return wanted.isEmpty() ? List.of(getUniqueId().toString()) : wanted;
  }

  private String own(String other) {
    String id = getUniqueId().toString();
    return id.substring(0, id.length() - TestNames.withoutSuites(id).length())
        + TestNames.under(OrreryEngine.ID, other);
  }

  Optional<MethodSource> method() {
    return getSource().filter(MethodSource.class::isInstance).map(MethodSource.class::cast);
  }

  @Override
  public Type getType() {
    return type;
  }

  @Override
  public Set<TestTag> getTags() {
    return tags;
  }

  @Override
  public String getLegacyReportingName() {
    return reportingName;
  }

  @Override
  public boolean mayRegisterTests() {
    return type == Type.CONTAINER && method().isPresent();
  }
}
