package dev.orrery.os.internal;

import dev.orrery.Choices;
import dev.orrery.internal.disk.Storage;
import java.time.Instant;
import java.util.List;

/** A name server that knows two hosts, with no machine around it. */
public final class LoneNameServer implements Platform {
  private LoneNameServer() {}

  /** The answer to a datagram, or null. Each character is a byte. */
  public static String answer(String datagram) {
    Platform platform = new LoneNameServer();
    return new NameServer(platform, new Resolver(platform)).answer(datagram);
  }

  @Override
  public List<String> hostNames() {
    return List.of("client", "db.example");
  }

  @Override
  public int hostIndex() {
    return 0;
  }

  @Override
  public void send(int host, Packet packet) {
    throw new UnsupportedOperationException();
  }

  @Override
  public long nanoTime() {
    throw new UnsupportedOperationException();
  }

  @Override
  public Instant wallClock() {
    throw new UnsupportedOperationException();
  }

  @Override
  public Storage disk() {
    throw new UnsupportedOperationException();
  }

  @Override
  public Choices random() {
    throw new UnsupportedOperationException();
  }

  @Override
  public void haltIfCrashed() {
    throw new UnsupportedOperationException();
  }
}
