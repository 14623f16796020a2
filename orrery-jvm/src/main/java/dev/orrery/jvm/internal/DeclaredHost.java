package dev.orrery.jvm.internal;

import dev.orrery.Context;
import dev.orrery.Host;
import dev.orrery.NodeId;
import dev.orrery.internal.spi.HostRuntime;
import dev.orrery.internal.spi.Hosted;
import dev.orrery.internal.spi.PublishedValues;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** A host in a JVM that cannot run one. It can be listed and counted, and not started. */
final class DeclaredHost implements Host, Hosted<Object> {
  private final Supplier<List<Path>> inputs;

  DeclaredHost(Supplier<List<Path>> inputs) {
    this.inputs = inputs;
  }

  @Override
  public void onStart(Context<Object> context) {
    throw new HostRuntime.NeedsHostJvm();
  }

  @Override
  public void onMessage(Context<Object> context, NodeId from, Object message) {}

  @Override
  public <T> Optional<T> value(String key, Class<T> type) {
    return Optional.empty();
  }

  @Override
  public List<String> output() {
    return List.of();
  }

  @Override
  public void tell(Object value) {}

  @Override
  public void terminate() {}

  @Override
  public void closeConnections(BiConsumer<NodeId, Object> send) {}

  @Override
  public void discard() {}

  @Override
  public PublishedValues values() {
    return new PublishedValues();
  }

  @Override
  public boolean mentions(String constant) {
    return false;
  }

  @Override
  public void finish() {}

  @Override
  public List<Path> inputs() {
    return inputs.get();
  }
}
