package dev.orrery.jvm.internal.runtime;

import dev.orrery.Context;
import dev.orrery.Host;
import dev.orrery.NodeId;
import dev.orrery.internal.spi.Hosted;
import dev.orrery.internal.spi.ParticipantContext;
import dev.orrery.internal.spi.PublishedValues;
import dev.orrery.jvm.internal.load.Codebase;
import java.lang.invoke.MethodType;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One life of a host, as the world sees it: a node whose messages are packets. */
public final class HostNode implements Host, Hosted<Object> {
  /** What traces show. */
  record View(Map<String, Object> published) {}

  private final JvmHost host;
  private @Nullable HostProcess process;

  /** Creates one that has not started. */
  public HostNode(JvmHost host) {
    this.host = host;
  }

  @Override
  public void onStart(Context<Object> context) {
    host.starts++;
    host.published.clear();
    process = new HostProcess(host, (ParticipantContext<Object>) context);
    process.step(process::boot);
  }

  @Override
  public void onMessage(Context<Object> context, NodeId from, Object message) {

    HostProcess running = running();
    running.step(() -> running.platform.receive(from, message));
  }

  @Override
  public void onTimer(Context<Object> context, String timer) {
    running().onTimer();
  }

  @Override
  public void onDisconnect(Context<Object> context, NodeId peer) {
    HostProcess running = running();
    running.step(() -> running.platform.resetConnectionsWith(peer));
  }

  @Override
  public void tell(Object value) {
    HostProcess running = running();
    running.step(() -> running.handle.deliver(value));
  }

  @Override
  public void terminate() {
    HostProcess running = running();
    running.step(running.shutdown::signal);
  }

  @Override
  public void closeConnections(BiConsumer<NodeId, Object> send) {
    if (process != null) {
      process.platform.closeConnections(send);
    }
  }

  @Override
  public void discard() {
    if (process != null) {
      process.discard();
      process = null;
    }
  }

  @Override
  public <T> Optional<T> value(String key, Class<T> type) {
    Object value = host.published.get(key);
    Class<?> boxed = type.isPrimitive() ? MethodType.methodType(type).wrap().returnType() : type;
    if (value != null && !boxed.isInstance(value)) {
      throw new IllegalArgumentException(
          host.id
              + " published a "
              + value.getClass().getName()
              + " as '"
              + key
              + "', not a "
              + type.getName());
    }
    @SuppressWarnings("unchecked") // checked above
    T typed = (T) value;
    return Optional.ofNullable(typed);
  }

  @Override
  public boolean has(String key, Object expected) {
    host.published.compared(key, expected);
    return Host.super.has(key, expected);
  }

  @Override
  public PublishedValues values() {
    return host.published;
  }

  @Override
  public boolean mentions(String constant) {
    return host.code.mentions(constant);
  }

  @Override
  public void finish() {
    running().finish();
  }

  @Override
  public List<Path> inputs() {
    return Codebase.inputs(host.program);
  }

  @Override
  public List<String> output() {
    return List.copyOf(host.output);
  }

  @Override
  public Record view() {
    return new View(host.published.all());
  }

  private HostProcess running() {
    if (process == null) {
      throw new IllegalStateException(host.id + " is down");
    }
    return process;
  }
}
