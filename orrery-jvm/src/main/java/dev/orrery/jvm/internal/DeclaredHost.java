package dev.orrery.jvm.internal;

import dev.orrery.NodeId;
import dev.orrery.internal.api.ProgramTerms;
import dev.orrery.internal.spi.Ability;
import dev.orrery.internal.spi.HostState;
import dev.orrery.internal.spi.NeedsOwnJvm;
import dev.orrery.internal.spi.Participant;
import dev.orrery.internal.spi.ParticipantContext;
import dev.orrery.jvm.internal.load.Codebase;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** A host in a JVM that cannot run one. It can be listed and counted, and not started. */
final class DeclaredHost implements Participant {
  /** Those of every JVM host. */
  static final Set<Ability> ABILITIES = Ability.ofHost();

  private final ProgramTerms program;
  private final HostState state;

  DeclaredHost(NodeId id, ProgramTerms program) {
    this.program = program;
    this.state = new HostState(id, value -> {}, key -> false);
  }

  @Override
  public Set<Ability> abilities() {
    return ABILITIES;
  }

  @Override
  public HostState state() {
    return state;
  }

  @Override
  public void start(ParticipantContext context) {
    throw new NeedsOwnJvm();
  }

  @Override
  public void receive(NodeId from, Object message) {}

  @Override
  public void timerFired(String timer) {}

  @Override
  public void endLife() {}

  @Override
  public List<Path> inputs() {
    return Codebase.inputs(program);
  }
}
